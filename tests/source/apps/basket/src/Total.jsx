import { words } from "./words.js";

export function Total() {
  return (
    <footer>
      {words.sum && <p>{words.sum}</p>}
      <p>{words.tax}</p>
    </footer>
  );
}
