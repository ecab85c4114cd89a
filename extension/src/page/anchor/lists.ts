// Reads the list entry that an element is, or is in.

import { printOf } from "../hash.ts";
import { classesOf, isStableId } from "../names.ts";
import { isReadable, squeeze } from "../text.ts";
import { isElement, lineageOf } from "../tree.ts";
import { type Entry, type Fate, fateOf } from "./entry.ts";
import { LONG_LIST, type Survey } from "./survey.ts";

/** How far above an element its entry may be. */
const DEPTH = 8;
/** Nodes read of one entry, and entries read on each side of it. */
const MOST_NODES = 120;
const REACH = 30;
const MOST_KEPT = 8;
/** With one text of its own, a new entry is the very page that rewording makes. */
const LEAST_TEXTS = 2;

/** Rows are striped by class. */
const kindOf = (element: Element): string =>
  element.matches("tr") ? "tr" : `${element.localName}.${classesOf(element)[0] ?? ""}`;

function contentOf(entry: Element): { texts: string[]; names: string[] } {
  const [texts, names] = [new Set<string>(), new Set<string>()];
  let room = MOST_NODES;
  const read = (node: Node): void => {
    if (node.nodeType === Node.TEXT_NODE) texts.add(squeeze(node.nodeValue!));
    if (!isElement(node) || !isReadable(node)) return;
    for (const name of ["id", "name", "data-testid", "href", "src"]) {
      const value = node.getAttribute(name)?.replace(/\?.*/, "");
      if (value && (name !== "id" || isStableId(value))) names.add(value);
    }
    for (let child = node.firstChild; child && room-- > 0; child = child.nextSibling) read(child);
  };
  read(entry);
  texts.delete("");
  return { texts: [...texts].map(printOf), names: [...names].map(printOf) };
}

const printsIn = (element: Element): string[] => Object.values(contentOf(element)).flat();

function listOf(survey: Survey, entry: Element): Element[] {
  const kind = kindOf(entry);
  return survey.kinOf(entry).filter((other) => kindOf(other) === kind);
}

const holdersOf = (element: Element): Iterable<Element> =>
  lineageOf(element)
    .take(DEPTH)
    .filter((holder) => !holder.matches("td, th, body, html"));

/** The nearest entry that has texts of its own. */
export function entryOf(survey: Survey, element: Element): Entry | undefined {
  for (const entry of holdersOf(element)) {
    const list = listOf(survey, entry);
    if (list.length < 3) continue;
    const { texts, names } = contentOf(entry);
    if (texts.length < LEAST_TEXTS) continue;
    const at = list.indexOf(entry);
    const others = list.slice(Math.max(0, at - REACH), at + REACH).filter((one) => one !== entry);
    const shared = new Set(others.flatMap(printsIn));
    const own = (prints: string[]) => prints.filter((one) => !shared.has(one)).slice(0, MOST_KEPT);
    if (own(texts).length < LEAST_TEXTS) continue;
    // The element's own go with it, wherever it is moved.
    const inElement = contentOf(element);
    const [before, after] = [list[at - 1], list[at + 1]].map(
      (other) => other && printOf(survey.wordsOf(other)),
    );
    return {
      kind: kindOf(entry),
      texts: [...new Set([texts, inElement.texts].flatMap(own))],
      names: [...new Set([names, inElement.names].flatMap(own))],
      before,
      after,
      isLong: list.length >= LONG_LIST || entry.matches("tr") || undefined,
    };
  }
  return undefined;
}

/** What became of `then`, to judge by the entry that an element stands in. */
export function fateAround(survey: Survey, then: Entry, element: Element): Fate | undefined {
  const alike = [...holdersOf(element)].filter((holder) => kindOf(holder) === then.kind);
  const standings = () =>
    alike.map((entry) => {
      const list = listOf(survey, entry);
      return { list: list.map((one) => printOf(survey.wordsOf(one))), at: list.indexOf(entry) };
    });
  return fateOf(then, [element, ...alike].flatMap(printsIn), standings);
}
