import { createRoot } from "react-dom/client";

export const BOX = {
  position: "fixed",
  top: "40%",
  left: "50%",
  transform: "translate(-50%, -50%)",
  padding: 24,
  background: "white",
};

export function Form() {
  return (
    <p>
      <input aria-label="Name" /> <button className="target">Save</button>
    </p>
  );
}

/** Renders the example that the query names. */
export function show(examples) {
  createRoot(document.querySelector("#root")).render(examples[location.search.slice(1)]);
}
