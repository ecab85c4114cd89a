// Where an element is on the page, whatever is scrolled.

import type { Rect } from "../wire.ts";
import { rectOf } from "./rects.ts";
import { parentOf } from "./tree.ts";

/** What to add to a rectangle in the viewport, for each element asked about so far. */
export type Offsets = Map<Element, [number, number]>;

function offsetOf(element: Element, known: Offsets): [number, number] {
  let offset = known.get(element);
  if (offset) return offset;
  const { position } = getComputedStyle(element);
  const parent = element.assignedSlot ?? parentOf(element);
  if (position === "sticky") {
    // Its position without sticking cannot be read, so use its parent's.
    const [own, around] = [rectOf(element), parent ? placeOf(parent, known) : { x: 0, y: 0 }];
    offset = [around.x - own.x, around.y - own.y];
  } else if (parent && position !== "fixed") {
    const [x, y] = offsetOf(parent, known);
    offset = [x + parent.scrollLeft, y + parent.scrollTop];
  } else offset = [0, 0];
  known.set(element, offset);
  return offset;
}

export function placeOf(element: Element, known: Offsets = new Map()): Rect {
  const rect = rectOf(element);
  const [x, y] = offsetOf(element, known);
  return { ...rect, x: rect.x + x, y: rect.y + y };
}
