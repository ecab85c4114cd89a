// Builds elements without parsing markup, which Trusted Types would refuse.

import { ICON_ATTRIBUTES } from "../../shared/icons.ts";
import { createElement } from "../../shared/elements.ts";
import type { Point } from "../../wire.ts";

type Attributes = Record<string, string | number | boolean | undefined>;

/** Writes only what differs, so it is cheap to call on every frame. `undefined` removes. */
export function setAttributes<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = setAttributes(createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg(tag: "svg" | "path", attributes: Attributes = {}, ...children: Node[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return setAttributes<SVGElement>(element, attributes);
}

export function icon(path: string): SVGElement {
  return svg("svg", { ...ICON_ATTRIBUTES, class: "icon" }, svg("path", { d: path }));
}

export function show(element: Element, shown: unknown): void {
  element.toggleAttribute("hidden", !shown);
}

/** Leaves equal text alone, since a screen reader announces each change to a live region. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function moveTo(element: ElementCSSInlineStyle, { x, y }: Point): void {
  element.style.transform = `translate(${x}px,${y}px)`;
}
