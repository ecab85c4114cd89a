// Reads the list entry that an element is, or is in.

import { hashOf } from "../hash.ts";
import { classesOf, isStableId, TEST_IDS } from "../names.ts";
import { isReadable, squeeze } from "../text.ts";
import { isElement, lineageOf } from "../tree.ts";
import {
  changeOf,
  type Content,
  type Entry,
  type EntryChange,
  type ListPosition,
} from "./entry.ts";
import { LONG_LIST, type PageIndex } from "./page-index.ts";
import { Phrase } from "./similarity.ts";

/** How far above an element its entry may be. */
const DEPTH = 8;
/** Nodes read of one entry, and entries read on each side of it. */
const MAX_NODES = 120;
const REACH = 30;
const MAX_KEPT = 8;
const NEIGHBOURS_KEPT = 3;
/** With only one text, a replaced entry cannot be told from a reworded one. */
const MIN_TEXTS = 2;
const PARTS = ["texts", "words", "names"] as const;

/** Rows are striped by class. */
const kindOf = (element: Element): string =>
  element.matches("tr") ? "tr" : `${element.localName}.${classesOf(element)[0] ?? ""}`;

/** Digits are dropped, since they are as often a position as an identity. */
function namesOf(element: Element): string[] {
  const read = (name: string): string => element.getAttribute(name) ?? "";
  const ids = [isStableId(read("id")) ? read("id") : "", ...["name", ...TEST_IDS].map(read)];
  const addresses = ["href", "src"].map((name) => read(name).replace(/\?.*/, ""));
  return [...ids.map((id) => id.replace(/\d+/g, "")), ...addresses];
}

const hashesOf = (all: Iterable<string>): string[] => [...new Set(all)].filter(Boolean).map(hashOf);

function hashesIn(...elements: Element[]): Content {
  const [texts, names]: [string[], string[]] = [[], []];
  let room = 0;
  const read = (node: Node): void => {
    if (node.nodeType === Node.TEXT_NODE) texts.push(squeeze(node.nodeValue!));
    if (!isElement(node) || !isReadable(node)) return;
    if (node.hasAttributes()) names.push(...namesOf(node));
    for (let child = node.firstChild; child && room-- > 0; child = child.nextSibling) read(child);
  };
  for (const element of elements) {
    room = MAX_NODES;
    read(element);
  }
  const { words } = new Phrase(texts.join(" "));
  return { texts: hashesOf(texts), words: hashesOf(words), names: hashesOf(names) };
}

interface List {
  entries: Element[];
  says?: string[];
  /** Marks on many entries of one list share their neighbours. */
  contents?: Map<Element, Content>;
}

/** Keyed by the index's array of siblings, so it expires with the index. */
const lists = new WeakMap<Element[], Map<string, List>>();

function listOf(page: PageIndex, entry: Element): List {
  const sameTag = page.sameTagOf(entry);
  if (!lists.has(sameTag)) {
    const kinds = [...Map.groupBy(sameTag, kindOf)];
    lists.set(sameTag, new Map(kinds.map(([kind, entries]) => [kind, { entries }])));
  }
  return lists.get(sameTag)!.get(kindOf(entry)) ?? { entries: [] };
}

const ancestorsOf = (element: Element): Element[] =>
  [...lineageOf(element).take(DEPTH)].filter((holder) => !holder.matches("td, th, body, html"));

/** The nearest entry that has texts of its own. */
export function entryOf(page: PageIndex, element: Element): Entry | undefined {
  for (const entry of ancestorsOf(element)) {
    const list = listOf(page, entry);
    const { entries } = list;
    if (entries.length < 3) continue;
    const at = entries.indexOf(entry);
    const before = entries.slice(Math.max(0, at - REACH), at).toReversed();
    const after = entries.slice(at + 1, at + 1 + REACH);
    // The element's own come first, since they go with it wherever it is moved.
    const own = hashesIn(element, entry);
    if (own.texts.length < MIN_TEXTS) continue;
    const contents = (list.contents ??= new Map<Element, Content>());
    const others = [...before, ...after].map(
      (other) => contents.get(other) ?? contents.set(other, hashesIn(other)).get(other)!,
    );
    for (const part of PARTS) {
      const isOwn = (hash: string): boolean => !others.some((other) => other[part].includes(hash));
      own[part] = own[part].filter(isOwn).slice(0, MAX_KEPT);
    }
    if (own.texts.length < MIN_TEXTS) continue;
    const says = (side: Element[]): string[] =>
      side.slice(0, NEIGHBOURS_KEPT).map((other) => hashOf(page.wordsOf(other)));
    const isLong = entries.length >= LONG_LIST || entry.matches("tr") || undefined;
    return { ...own, kind: kindOf(entry), before: says(before), after: says(after), isLong };
  }
  return undefined;
}

/** How `then` changed, judged by the entry that contains `element`. */
export function changeAround(
  page: PageIndex,
  then: Entry,
  element: Element,
): EntryChange | undefined {
  const alike = ancestorsOf(element).filter((holder) => kindOf(holder) === then.kind);
  const positionOf = (entry: Element): ListPosition => {
    const list = listOf(page, entry);
    list.says ??= list.entries.map((one) => hashOf(page.wordsOf(one)));
    return { list: list.says, at: list.entries.indexOf(entry) };
  };
  return changeOf(then, hashesIn(element, ...alike), () => alike.map(positionOf));
}
