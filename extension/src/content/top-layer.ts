// Puts an element of ours above all of the page, out of reach of its styles, its scripts' queries
// and the user's pointer.

import { HOST_TAG } from "../page/tree.ts";
import { createElement } from "../shared/elements.ts";

/** Places it at the viewport's top left corner. Returns a function that removes it. */
export function showInTopLayer(element: HTMLElement, style: string): () => void {
  const host = createElement(HOST_TAG);
  host.style.cssText = "all: initial !important; display: contents !important";
  element.style.cssText = `all: initial; position: fixed; inset: 0 auto auto 0; display: block;
    pointer-events: none; forced-color-adjust: none; ${style}`;
  element.popover = "manual";
  host.attachShadow({ mode: "closed" }).append(element);
  document.documentElement.append(host);
  element.showPopover();
  // The top layer still inherits the page's CSS `zoom`.
  element.style.zoom = `${1 / element.currentCSSZoom}`;
  return () => host.remove();
}
