import { createRoot } from "react-dom/client";
import { Plans } from "./Plans.jsx";

const endpoint = new URLSearchParams(location.search).get("agentation");
const { Agentation } = endpoint ? await import("agentation") : {};

createRoot(document.getElementById("root")).render(
  <>
    <Plans />
    {endpoint && <Agentation endpoint={endpoint} />}
  </>,
);
