// Finds the element that the user sees at a point, which is not always the one that gets a click.

import { placementOf, rectOf } from "../../page/rects.ts";
import { HOST_TAG, innerRootOf, isIgnored, lineageOf, type Root } from "../../page/tree.ts";
import { adoptStyles } from "../../shared/styles.ts";
import type { Point } from "../../wire.ts";
import { areaOf, viewportRect } from "../geometry.ts";

/** A canvas that lets the pointer through is a decoration over the page, such as confetti. */
const FORCE_POINTER_EVENTS = `:not(canvas,${HOST_TAG}){pointer-events:auto!important}`;
const CONTENT = /^(img|video|canvas|iframe|embed|object|input|textarea|select|button)$/;
const CLEAR = /(^rgba.*, |\/ )0\)$/;
/** An `<svg>` up to this size is an icon, and is meant as a whole. */
const ICON_SIZE = 48;

const forcedRoots = new Map<Root, CSSStyleSheet>();

/** The browser's hit test skips `pointer-events: none`, so that is lifted while marking. */
function forcePointerEvents(root: Root): void {
  if (!forcedRoots.has(root)) forcedRoots.set(root, adoptStyles(root, FORCE_POINTER_EVENTS));
}

export function restorePointerEvents(): void {
  for (const [root, ours] of forcedRoots) {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== ours);
  }
  forcedRoots.clear();
}

/** All that lies at a point, topmost first, through shadow roots and same-origin frames. */
function* stackAt(root: Root, at: Point, met = new Set<Node>()): Generator<Element> {
  met.add(root);
  forcePointerEvents(root);
  const { x, y, scaleX, scaleY } = placementOf(root.ownerDocument ?? root);
  for (const element of root.elementsFromPoint((at.x - x) / scaleX, (at.y - y) / scaleY)) {
    if (met.has(element) || isIgnored(element) || !isSeen(element)) continue;
    // A shadow root's hits refine the same list, with slotted content in its place.
    const inner = innerRootOf(element);
    if (inner && !met.has(inner)) yield* stackAt(inner, at, met);
    if (!met.has(element)) yield element;
    met.add(element);
  }
}

/** A styled checkbox is often an invisible one over a picture of it. */
function isSeen(element: Element): boolean {
  const judged = (element.localName === "input" && element.parentElement) || element;
  return judged.checkVisibility({ opacityProperty: true }) || !judged.checkVisibility();
}

export function hasOwnText(element: Element): boolean {
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE && child.nodeValue!.trim()) return true;
  }
  return false;
}

/** Whether it shows anything of its own. A tint over the whole viewport does not count. */
function paints(element: Element): boolean {
  if (CONTENT.test(element.localName) || (element as SVGElement).ownerSVGElement) return true;
  if (hasOwnText(element)) return true;
  if (!element.firstElementChild && areaOf(rectOf(element)) > 0.9 * areaOf(viewportRect())) {
    return false;
  }
  const style = getComputedStyle(element);
  return (
    !CLEAR.test(style.backgroundColor) ||
    style.backgroundImage !== "none" ||
    style.borderWidth !== "0px" ||
    !/^(none|"")$/.test(getComputedStyle(element, "::before").content)
  );
}

function isBackground(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

/** Returns nothing over empty space. */
export function elementAt(at: Point): Element | undefined {
  let meant: Element | undefined;
  for (const element of stackAt(document, at)) {
    // An element that paints nothing and covers a non-ancestor is skipped.
    if (!meant || !boxesAround(meant).includes(element)) meant = element;
    if (paints(element)) break;
  }
  if (!meant || isBackground(meant)) return undefined;
  const picture = (meant as SVGElement).ownerSVGElement;
  return picture && areaOf(rectOf(picture)) <= ICON_SIZE ** 2 ? picture : meant;
}

/** The element and its ancestors as they are laid out, which is through slots. */
export function boxesAround(element: Element): Element[] {
  const boxes: Element[] = [];
  for (const box of lineageOf(element)) {
    boxes.push(box);
    const slot = slotOf(box);
    if (slot) return [...boxes, ...boxesAround(slot)];
  }
  return boxes;
}

/** `assignedSlot` is null for a closed root. */
function slotOf(element: Element): Element | undefined {
  const inner = element.parentElement && innerRootOf(element.parentElement);
  return [...(inner?.querySelectorAll("slot") ?? [])].find((slot) => slot.name === element.slot);
}
