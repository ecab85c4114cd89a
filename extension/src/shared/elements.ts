/** In an XML document, `document.createElement` makes an element that is not HTML. */
export function createElement<K extends keyof HTMLElementTagNameMap>(
  tag: K,
): HTMLElementTagNameMap[K];
export function createElement(tag: string): HTMLElement;
export function createElement(tag: string): HTMLElement {
  return document.createElementNS("http://www.w3.org/1999/xhtml", tag);
}
