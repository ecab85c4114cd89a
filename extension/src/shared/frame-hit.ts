// Identifies a cross-origin frame between the overlay and the script inside it.

import type { ElementContext, ElementName, Point, Rect } from "../wire.ts";

/** An element in such a frame. */
export type FrameHit = ElementName & { rect: Rect; context: ElementContext };

/** Where such a frame shows secret fields, in its own viewport. */
export interface FrameSecrets {
  path: string;
  areas: Rect[];
}

/** What the script in such a frame answers. */
export interface FrameApi {
  hitTest(path: string, at: Point): FrameHit | null;
  secrets(): Promise<FrameSecrets | null>;
}

/** Its index among its parent's frames, from the top down. A frame in a shadow root has none. */
export function pathOf(view: Window): string | undefined {
  const { parent } = view;
  if (parent === view) return "";
  const above = pathOf(parent);
  if (above === undefined) return undefined;
  for (let index = 0; index < parent.length; index++) {
    if (parent[index] === view) return `${above}/${index}`;
  }
  return undefined;
}
