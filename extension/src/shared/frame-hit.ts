// Identifies a cross-origin frame between the overlay and the script inside it.

import type { ElementContext, ElementName, Rect } from "../wire.ts";

/** An element in such a frame. */
export type FrameHit = ElementName & { rect: Rect; context: ElementContext };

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
