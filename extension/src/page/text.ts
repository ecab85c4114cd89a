// An element's words and attributes. All reading of them goes through here, so that the values of
// password, card and one-time-code fields are never collected, nor the secrets in addresses.

import { maskSecrets } from "../shared/secrets.ts";
import { clip, shortened } from "../shared/text.ts";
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

/** A "show password" button turns one into a text field, which may have no other sign. */
const oncePasswords = new WeakSet<Node>();

/** Remembers the document's password fields as they are revealed. Returns what stops it. */
export function watchPasswordFields(): () => void {
  const observer = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes)
      if (oldValue === "password") oncePasswords.add(target);
  });
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  return () => observer.disconnect();
}

export function isSecret(element: Element): boolean {
  if (!FIELD.test(element.localName)) return false;
  if (oncePasswords.has(element)) return true;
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
  return maskSecrets(read(element, Infinity, "").trim());
}

/** The start of what it says, on one line. Costs no more for a huge element than a small one. */
export function wordsOf(node: Node, length: number, without?: Element): string {
  return clip(maskSecrets(squeeze(read(node, length + 2, " ", without))), length).trimEnd();
}

/** The same for a reader, who must see where it was cut. */
export function shownWordsOf(node: Node, length: number, without?: Element): string {
  return shortened(wordsOf(node, length + 2, without), length);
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
