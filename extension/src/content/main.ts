// The script that the service worker injects, in the isolated world, where the page cannot reach it.

import { followStoredKeys } from "../shared/stored-keys.ts";
import { connectOverlay } from "./connect-overlay.ts";

// A symbol, since an element's id can shadow any name on `window`.
const RUNNING = Symbol.for("annotation-overlay");
const world = globalThis as { [RUNNING]?: boolean };

if (!world[RUNNING]) {
  world[RUNNING] = true;
  followStoredKeys();
  connectOverlay(() => delete world[RUNNING]);
}
