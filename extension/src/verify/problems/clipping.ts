// Whether an element is cut off by a box around it, or by the viewport.

import { rectOf } from "../../page/rects.ts";
import { lineageOf } from "../../page/tree.ts";
import type { Rect } from "../../wire.ts";
import type { Found, Ink } from "./ink.ts";

/** Less is rounding, or the spacing that a line has around its letters. */
const LEAST_PIXELS = 2;
const LINE_SPACING = 0.25;

const holdsFixed = ({ transform, filter, contain }: CSSStyleDeclaration): boolean =>
  transform !== "none" || filter !== "none" || /paint|layout|strict|content/.test(contain);

/** The boxes whose overflow applies to it. A positioned element escapes those that do not place it. */
function* boxesAround({ element, isText }: Ink): Generator<[Element, CSSStyleDeclaration]> {
  let position = "static";
  for (const box of lineageOf(element)) {
    // Their overflow is the viewport's.
    if (box.matches("html, body")) return;
    const style = getComputedStyle(box);
    const escapes =
      position === "fixed" || (position === "absolute" && style.position === "static");
    if (escapes && !holdsFixed(style)) continue;
    if ((box !== element || isText) && !/^(inline|contents)$/.test(style.display))
      yield [box, style];
    position = style.position;
  }
}

/** How far it reaches past the box along one axis, and on which side. */
function excess({ rect, isText }: Ink, box: Rect, axis: "x" | "y"): string | undefined {
  const [size, sides] =
    axis === "x" ? (["w", ["left", "right"]] as const) : (["h", ["top", "bottom"]] as const);
  const past = [box[axis] - rect[axis], rect[axis] + rect[size] - box[axis] - box[size]];
  const most = Math.max(...past);
  const least = Math.max(LEAST_PIXELS, isText && axis === "y" ? rect.h * LINE_SPACING : 0);
  return most >= least ? `${Math.round(most)}px at the ${sides[past.indexOf(most)]}` : undefined;
}

const overflowOf = (style: CSSStyleDeclaration, axis: "x" | "y"): string =>
  axis === "x" ? style.overflowX : style.overflowY;

export function clipping(marked: Element, own: Ink[]): Found | undefined {
  for (const ink of own) {
    for (const axis of ["x", "y"] as const) {
      for (const [box, style] of boxesAround(ink)) {
        const cut = overflowOf(style, axis);
        // What a scroller hides can be scrolled to.
        if (/auto|scroll/.test(cut)) break;
        // A picture within the element is cropped on purpose.
        if (cut === "visible" || (!ink.isText && marked.contains(box))) continue;
        const detail = excess(ink, rectOf(box), axis);
        if (detail) return { kind: "clipped", by: box, detail };
      }
    }
  }
  return undefined;
}

export function overflow(element: Element, own: Ink[]): Found | undefined {
  const page = { x: -scrollX, y: 0, w: document.documentElement.clientWidth, h: 0 };
  for (const ink of [{ element, rect: rectOf(element), isText: false }, ...own]) {
    const detail = excess(ink, page, "x");
    if (detail && boxesAround(ink).every(([, style]) => style.overflowX === "visible"))
      return { kind: "overflowing", detail };
  }
  return undefined;
}
