// A frame from another origin is closed to this script. Where the extension has permission for that
// origin, a small script in the frame says what is at a point. Elsewhere the frame is one element.

import { placementIn } from "../../page/rects.ts";
import type { Outside } from "../../shared/outside.ts";
import { pathOf, type Sighting } from "../../shared/peek.ts";
import type { MarkedElement, Point } from "../../wire.ts";

export function isForeign(element: Element | undefined): element is HTMLIFrameElement {
  return element?.localName === "iframe" && !(element as HTMLIFrameElement).contentDocument;
}

/** The answer's `rect` is in the top viewport. */
export async function peekInto(
  outside: Pick<Outside, "peek">,
  frame: HTMLIFrameElement,
  at: Point,
): Promise<Sighting | undefined> {
  const { x, y, scaleX, scaleY } = placementIn(frame);
  const path = frame.contentWindow && pathOf(frame.contentWindow);
  const seen =
    path && (await outside.peek(path, { x: (at.x - x) / scaleX, y: (at.y - y) / scaleY }));
  if (!seen) return undefined;
  const { rect } = seen;
  return {
    ...seen,
    rect: {
      x: x + rect.x * scaleX,
      y: y + rect.y * scaleY,
      w: rect.w * scaleX,
      h: rect.h * scaleY,
    },
  };
}

/** It is named as the element inside, but found again and followed as the frame. */
export function namedFromInside(frame: MarkedElement, inside: Sighting): MarkedElement {
  const through = (selector: string): string => `${frame.selector} >>> ${selector}`;
  const fallbackSelectors = inside.fallbackSelectors.map((one) =>
    one.type === "contentHash" ? one : { ...one, value: through(one.value) },
  );
  return {
    ...frame,
    ...inside,
    rect: frame.rect,
    selector: through(inside.selector),
    fallbackSelectors,
  };
}
