// The parts of a page that may be passed on: nothing typed into it, and no secrets from URLs.

import { attributesOf, clip, isReadable, squeeze } from "../text.ts";
import { isElement } from "../tree.ts";

/** Attributes that a user writes in markup. `value` and free-form `data-*` may hold secrets. */
const PUBLIC_ATTRIBUTE =
  /^(id|class|name|type|role|for|href|src|action|alt|title|placeholder|disabled|hidden|open|required|aria-(?!value)[a-z]+|data-(test.*|cy|qa|slot|state))$/;
const ADDRESSES = /^(href|src|action)$/;

/** Whether its text is code, a secret or what was typed. */
export const hasPrivateText = (element: Element): boolean =>
  !isReadable(element) || element.localName === "textarea";

export const oneLine = (text: string, length: number): string => clip(squeeze(text), length);

/** A URL without its credentials, query values, fragment and token-like steps. */
export function withoutSecrets(url: string): string {
  return url
    .replace(/^(data|blob|javascript):.*/is, "$1:…")
    .replace(/\/\/[^/]*@/, "//")
    .replace(/(.)#.*/s, "$1")
    .replace(/=[^&]+|\?[^=]+$/g, (part) => `${part[0]}…`)
    .replace(/(?=[\w-]*\d)(?=[\w-]*[A-Z])[\w-]{20,}/g, "…")
    .replace(/(?=[\w-]*\d)\w{20,}[\w.-]*|\b[\da-f]{8}-[\da-f-]{27}/gi, "…");
}

export function publicAttributes(element: Element): [string, string][] {
  return attributesOf(element)
    .filter(([name]) => PUBLIC_ATTRIBUTE.test(name))
    .map(([name, value]) => [
      name,
      oneLine(ADDRESSES.test(name) ? withoutSecrets(value) : value, 300),
    ]);
}

/** The text nodes under an element that show words. */
export function* wordsUnder(parent: Node): Generator<Text> {
  for (const node of isElement(parent) && hasPrivateText(parent) ? [] : parent.childNodes) {
    if (isElement(node)) yield* wordsUnder(node);
    else if (node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim()) yield node as Text;
  }
}

/** The words directly in an element. */
export function ownWords(element: Element): string {
  const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  const words = texts.map((text) => text.nodeValue).join("");
  return hasPrivateText(element) ? "" : words.trim();
}
