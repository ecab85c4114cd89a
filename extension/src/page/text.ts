// An element's words and attributes. All reading of them goes through here, so that the values of
// password, card and one-time-code fields are never collected.

import { isElement, isIgnored } from "./tree.ts";

const FIELD = /^(input|textarea|select)$/;
const SECRET_HINT =
  /pass(w|code|phrase)|pwd|secret|token|one.?time|(\b|_)(pass|pw|cc|otp|totp|pin|[2m]fa|csc)(\b|_)|cv[vc]|card.?(n[uo]|exp|code)|credit.?card|(security|verif\w*|auth\w*|sms).?code/i;
const HINTS = ["type", "autocomplete", "name", "id", "aria-label", "placeholder"];
const UNREAD = /^(script|style|noscript|template|head)$/;
/** These style part of a word as often as a whole one, so they put no space around it. */
const INLINE = /^(b|i|u|s|em|strong|mark|sub|sup|code|abbr)$/;

export const isSecretName = (name: string): boolean =>
  SECRET_HINT.test(name.replace(/([a-z])([A-Z])/g, "$1 $2"));

/** Its `labels` walk the whole page, which only a control with an id can need. */
export function labelOf(element: Element): Element | undefined {
  if (!("labels" in element)) return undefined;
  return element.id
    ? (element as HTMLInputElement).labels?.[0]
    : (element.closest("label") ?? undefined);
}

export function isSecret(element: Element): boolean {
  if (!FIELD.test(element.localName)) return false;
  const hints = HINTS.map((name) => element.getAttribute(name)).join(" ");
  const label = labelOf(element)?.textContent;
  return (
    element.getAttribute("type") === "hidden" ||
    // One box of a code that is split over several.
    element.getAttribute("maxlength") === "1" ||
    isSecretName(`${hints} ${label}`)
  );
}

/** Whether its text is visible content that we may read. */
export function isReadable(element: Element): boolean {
  return !UNREAD.test(element.localName) && !isIgnored(element) && !isSecret(element);
}

export const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Cuts text short without splitting a character. */
export const clip = (text: string, length: number): string =>
  text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

function read(node: Node, enough: number, gap: string, without?: Node): string {
  if (node.nodeType === Node.TEXT_NODE) {
    return gap ? node.nodeValue!.replace(/\s+/g, " ") : node.nodeValue!;
  }
  if (node === without || !isElement(node) || !isReadable(node)) return "";
  let text = "";
  for (let child = node.firstChild; child && text.length < enough; child = child.nextSibling) {
    const part = read(child, enough - text.length, gap, without);
    text += gap && text.endsWith(gap) ? part.trimStart() : part;
  }
  return !gap || INLINE.test(node.localName) ? text : gap + text.trim() + gap;
}

/** Its `textContent`, trimmed, without scripts, styles and secrets. */
export function contentOf(element: Element): string {
  return read(element, Infinity, "").trim();
}

/** The start of what it says, on one line. Costs no more for a huge element than a small one. */
export function wordsOf(node: Node, length: number, without?: Element): string {
  return clip(squeeze(read(node, length + 2, " ", without)), length).trimEnd();
}

/** A secret field may mirror its value into any attribute, so only these are read from one. */
const SAFE_ON_SECRETS =
  /^(type|autocomplete|name|id|class|placeholder|aria-label|disabled|required)$/;

export function attributesOf(element: Element): [name: string, value: string][] {
  const secret = isSecret(element);
  return Array.from(element.attributes)
    .filter(({ name }) => !secret || SAFE_ON_SECRETS.test(name))
    .map(({ name, value }) => [name, value]);
}
