// Runs in a frame from another origin, when the user points into it and permission allows.

import { elementAt, restorePointerEvents } from "../overlay/hit/element.ts";
import { contextOf } from "../page/context/index.ts";
import { nameOf } from "../page/describe.ts";
import { rectOf } from "../page/rects.ts";
import { type FrameHit, pathOf } from "../shared/frame-hit.ts";
import type { Point } from "../wire.ts";

function hitTest(path: string, at: Point): FrameHit | null {
  const element = pathOf(window) === path ? elementAt(at) : undefined;
  restorePointerEvents();
  return element
    ? { ...nameOf(element), rect: rectOf(element), context: contextOf(element) }
    : null;
}

Reflect.set(globalThis, Symbol.for("annotation-overlay.frame-hit-test"), hitTest);
