// Runs in a frame from another origin, when the user points into it or it is photographed, and
// permission allows.

import { elementAt } from "../overlay/hit/element.ts";
import { restorePointerEvents } from "../overlay/hit/pointer-events.ts";
import { contextOf } from "../page/context/index.ts";
import { nameOf } from "../page/describe.ts";
import { rectOf } from "../page/rects.ts";
import { type FrameApi, type FrameHit, type FrameSecrets, pathOf } from "../shared/frame-hit.ts";
import type { Point } from "../wire.ts";
import { findSecrets } from "./secret-fields.ts";

function hitTest(path: string, at: Point): FrameHit | null {
  const element = pathOf(window) === path ? elementAt(at) : undefined;
  restorePointerEvents();
  return element
    ? { ...nameOf(element), rect: rectOf(element), context: contextOf(element) }
    : null;
}

async function secrets(): Promise<FrameSecrets | null> {
  const path = pathOf(window);
  // A parent of the same origin looks into this frame itself.
  if (!path || frameElement) return null;
  const measure = await findSecrets(async () => []);
  return { path, areas: [...measure().values()].flat() };
}

const api: FrameApi = { hitTest, secrets };
Reflect.set(globalThis, Symbol.for("annotation-overlay.frame"), api);
