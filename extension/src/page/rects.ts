// Where things are, in CSS pixels of the top viewport.

import type { Rect } from "../wire.ts";
import { hostOf } from "./tree.ts";

/** Maps a document's own viewport onto the top one: top = x + own * scaleX. */
export interface Placement {
  x: number;
  y: number;
  scaleX: number;
  scaleY: number;
}

export function placementOf(owner: Document): Placement {
  const frame = hostOf(owner) as HTMLElement | null;
  return frame ? placementIn(frame) : { x: 0, y: 0, scaleX: 1, scaleY: 1 };
}

/** The placement of a frame's document. */
export function placementIn(frame: HTMLElement): Placement {
  const box = rectOf(frame);
  const style = getComputedStyle(frame);
  const scaleX = box.w / frame.offsetWidth || 1;
  const scaleY = box.h / frame.offsetHeight || 1;
  return {
    x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scaleX,
    y: box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}

function place(box: DOMRect, { x, y, scaleX, scaleY }: Placement): Rect {
  return {
    x: x + box.x * scaleX,
    y: y + box.y * scaleY,
    w: box.width * scaleX,
    h: box.height * scaleY,
  };
}

function placementFor(target: Element | Range): Placement {
  const node = "startContainer" in target ? target.startContainer : target;
  return placementOf(node.ownerDocument ?? (node as Document));
}

export function rectOf(target: Element | Range): Rect {
  return place(target.getBoundingClientRect(), placementFor(target));
}

/** One rectangle for each line. */
export function rectsOf(target: Element | Range): Rect[] {
  const placement = placementFor(target);
  return Array.from(target.getClientRects(), (box) => place(box, placement));
}
