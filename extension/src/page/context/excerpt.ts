import { ELLIPSIS } from "../../shared/text.ts";
import { isElement, isIgnored } from "../tree.ts";
import { hasPrivateText, oneLine, publicAttributes } from "./public.ts";

const DEPTH = 2;
const CHILDREN = 5;
const LENGTH = 800;
const VALUE_LENGTH = 300;
const VOID = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;

const escape = (text: string): string =>
  text.replace(/[<"]/g, (sign) => (sign === "<" ? "&lt;" : "&quot;"));

/** An element's markup, two levels deep, with `…` for what is left out. */
export function excerptOf(element: Element): string {
  return oneLine(markup(element, DEPTH), LENGTH);
}

/** Of many classes the last are kept, since those are the ones that a caller added. */
function shownValue(name: string, value: string): string {
  if (name !== "class" || value.length <= VALUE_LENGTH) return oneLine(value, VALUE_LENGTH);
  return value.slice(1 - VALUE_LENGTH).replace(/^\S*/, ELLIPSIS);
}

function markup(node: Node, depth: number): string {
  if (node.nodeType === Node.TEXT_NODE) return escape(oneLine(node.nodeValue ?? "", 80));
  const element = node as Element;
  const tag = element.localName;
  const attributes = publicAttributes(element, Infinity).map(
    ([name, value]) => ` ${name}="${escape(shownValue(name, value))}"`,
  );
  const opening = `<${tag}${attributes.join("")}>`;
  if (VOID.test(tag)) return opening;

  const children = [...element.childNodes].filter(
    (child) =>
      (isElement(child) && !isIgnored(child)) ||
      (child.nodeType === Node.TEXT_NODE && child.nodeValue?.trim()),
  );
  const closed =
    hasPrivateText(element) || tag === "svg" || (depth === 0 && element.firstElementChild);
  const shown = closed ? [] : children.slice(0, CHILDREN);
  const inside = shown.map((child) => markup(child, depth - 1)).join(" ");
  return `${opening}${inside}${shown.length < children.length ? "…" : ""}</${tag}>`;
}
