// Which mark lies under the pointer.

import type { Point } from "../../wire.ts";
import { areaOf, gapTo, least, minus } from "../geometry.ts";
import type { Placed } from "./tracker.ts";

/** How far from its line a drawing can be grabbed. */
const REACH = 6;

let probe: OffscreenCanvasRenderingContext2D | undefined;

function draftsNear(all: Placed[], at: Point): Placed[] {
  return all.filter(({ entry, spot }) => entry.editable && spot && gapTo(spot.bounds, at) <= REACH);
}

/** The drawing or label whose ink is at this point. */
export function inkAt(all: Placed[], at: Point): Placed | undefined {
  return draftsNear(all, at).findLast(({ mark, spot }) => {
    if (mark.type === "select" || mark.type === "textsel") return false;
    probe ??= Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, { lineWidth: 2 * REACH });
    const { x, y } = minus(at, spot!.shift);
    return mark.type === "text" || probe.isPointInStroke(new Path2D(spot!.outline), x, y);
  });
}

/** The mark at this point, or else the smallest one round it. */
export function markAround(all: Placed[], at: Point): Placed | undefined {
  return inkAt(all, at) ?? least(draftsNear(all, at), ({ spot }) => areaOf(spot!.bounds));
}
