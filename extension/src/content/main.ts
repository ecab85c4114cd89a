// The script that the service worker injects, in the isolated world, where the page cannot reach it.
// The worker starts it once it knows that the overlay can run in this document.

import { followStoredKeys } from "../shared/stored-keys.ts";
import { connectOverlay } from "./connect-overlay.ts";

// A symbol, since an element's id can shadow any name on `window`.
const START = Symbol.for("annotation-overlay.start");
const RUNNING = Symbol.for("annotation-overlay");
const world = globalThis as { [START]?: () => void; [RUNNING]?: boolean };

world[START] = () => {
  if (world[RUNNING]) return;
  world[RUNNING] = true;
  connectOverlay(() => delete world[RUNNING]);
  followStoredKeys();
};
