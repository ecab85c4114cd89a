import type { Outside } from "../shared/outside.ts";
import type { Tracker } from "./marks/tracker.ts";
import type { Notebook } from "./notes/notebook.ts";
import type { State } from "./state.ts";

/** What the overlay knows. Everything that acts or draws is built on these. */
export interface Parts {
  state: State;
  notebook: Notebook;
  tracker: Tracker;
  outside: Outside;
}
