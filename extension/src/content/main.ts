// The script that the service worker injects, in the isolated world, where the page cannot reach it.

import { connectOverlay } from "./connect-overlay.ts";

// A symbol, since an element's id can shadow any name on `window`.
const RUNNING = Symbol.for("annotation-overlay");
const world = globalThis as { [RUNNING]?: boolean };

const isHtml = document.documentElement instanceof HTMLElement && !/pdf/.test(document.contentType);
if (isHtml && !world[RUNNING]) {
  world[RUNNING] = true;
  connectOverlay(() => delete world[RUNNING]);
}
