// A virtual list renders only the rows in view, and may reuse their elements for other rows.

import { type Offsets, placeOf } from "../place.ts";
import { wordsOf } from "../text.ts";
import { lineageOf, ownChildrenOf } from "../tree.ts";
import type { Description } from "./description.ts";

/** How far a list may be above an element in a row, and its full height above the list. */
const DEPTH = 10;
const WRAPPERS = 4;
const MIN_ROWS = 3;
/** A list that renders more than this leaves none out. */
const MAX_ROWS = 300;

/** Spacers stand in for the rows that are left out, and hold nothing. */
const hasContent = (element: Element): boolean =>
  wordsOf(element, 1) !== "" || element.querySelector("img, svg") !== null;

function leavesOut(list: Element, y: number): boolean {
  if (list.childElementCount < MIN_ROWS || list.childElementCount > MAX_ROWS) return false;
  const offsets: Offsets = new Map();
  const rows = ownChildrenOf(list)
    .filter(hasContent)
    .map((row) => placeOf(row, offsets));
  if (rows.length < MIN_ROWS) return false;
  const top = Math.min(...rows.map((row) => row.y));
  const bottom = Math.max(...rows.map((row) => row.y + row.h));
  if (y >= top && y <= bottom) return false;

  const scroller = lineageOf(list).find((box) =>
    /auto|scroll/.test(getComputedStyle(box).overflowY),
  );
  const seen = Math.min(innerHeight, scroller?.clientHeight ?? Infinity);
  // Rows that do not fill the view are all that there are.
  if (bottom - top < seen / 2) return false;
  let inner: Element | undefined;
  for (const box of lineageOf(list).take(WRAPPERS)) {
    const isOther = (child: Element) =>
      child !== inner && child.localName !== "thead" && hasContent(child);
    if (inner && ownChildrenOf(box).some(isOther)) return false;
    const start = placeOf(box, offsets).y;
    const hasRoom = box.scrollHeight > Math.max(seen, bottom - top) * 1.25;
    if (hasRoom && y >= start && y <= start + box.scrollHeight) return true;
    if (box === scroller) return false;
    inner = box;
  }
  return false;
}

/** Whether the target's old place is in a list around `near`, among rows that it does not render now. */
export function isScrolledAway(
  { box: [, y, , h] }: Description,
  near: Element | undefined,
): boolean {
  return (
    !!near &&
    lineageOf(near)
      .take(DEPTH)
      .some((list) => leavesOut(list, y + h / 2))
  );
}
