// Selects the candidates for a search. Describing a whole page is too slow, so each field of the
// target's description selects a few, through the browser's fast lookups.

import { TEST_IDS } from "../names.ts";
import { isReadable } from "../text.ts";
import { innerRootOf, lineageOf, ownChildrenOf, type Root } from "../tree.ts";
import type { Description } from "./description.ts";
import { LABELS, type PageIndex } from "./page-index.ts";
import { Phrase } from "./similarity.ts";

/** A clue that fits more elements than this tells nothing. */
const COMMON = 24;
/** Places followed up for each of the text, the item and the neighbours. */
const LEADS = 5;
const WORDS_TRIED = 10;
const MAX_AROUND = 8;
const SURROUNDING = 50;

const isLetter = (character = " "): boolean => /[a-z\d]/.test(character);

/** The text nodes that hold a word, unless it is common. */
export function nodesWith(page: PageIndex, root: Root, word: string): Node[] | undefined {
  const texts = page.textIn(root);
  if (!texts.holders.has(word)) texts.holders.set(word, search(texts, word));
  return texts.holders.get(word);
}

function search({ nodes, starts, text }: ReturnType<PageIndex["textIn"]>, word: string) {
  const found: Node[] = [];
  let node = 0;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (isLetter(word[0]) && (isLetter(text[at - 1]) || isLetter(text[at + word.length]))) continue;
    while (starts[node + 1]! <= at) node++;
    if (found.push(nodes[node]!) > COMMON) return undefined;
  }
  return found;
}

/** The elements that hold the rarest of these words, or several of them. */
function elementsWithWords(page: PageIndex, root: Root, text: string | undefined): Element[] {
  const votes = new Map<Element, number>();
  for (const word of [...new Phrase(text).words].slice(0, WORDS_TRIED)) {
    const nodes = nodesWith(page, root, word) ?? [];
    for (const { parentElement } of nodes) {
      if (!parentElement || !isReadable(parentElement)) continue;
      votes.set(parentElement, (votes.get(parentElement) ?? 0) + 1 / nodes.length);
    }
  }
  return [...votes].toSorted(([, one], [, other]) => other - one).map(([element]) => element);
}

const take = (elements: ArrayLike<Element>, count: number): Element[] =>
  Array.from({ length: Math.min(count, elements.length) }, (_, at) => elements[at]!);

function fitting(root: ParentNode, selector: string): Element[] {
  const found = root.querySelectorAll(selector);
  return found.length > COMMON ? [] : [...found];
}

/** The element at the old path, or at the longest part of it that still exists. */
export function atPath(page: PageIndex, path: string): Element | undefined {
  let at: Element | undefined;
  for (const [, tag, ordinal] of path.matchAll(/\/([^[]+)\[(\d+)\]/g)) {
    const childrenIn = (parent: ParentNode | null) =>
      parent && page.childrenByTag(parent).get(tag!);
    const sameTag = at ? (childrenIn(at) ?? childrenIn(innerRootOf(at))) : childrenIn(document);
    if (!sameTag) break;
    at = sameTag[Number(ordinal) - 1] ?? sameTag.at(-1);
  }
  return at;
}

function nearPath(page: PageIndex, path: string): Element[] {
  const at = atPath(page, path);
  if (!at) return [];
  const around = [at, at.parentElement, at.previousElementSibling, at.nextElementSibling];
  const siblings = take(ownChildrenOf(at.parentElement), MAX_AROUND);
  const inside = [
    ...take(ownChildrenOf(at), MAX_AROUND),
    ...take(at.getElementsByTagName("*"), MAX_AROUND),
  ];
  return [...around.filter((element) => element !== null), ...siblings, ...inside];
}

/** The closest elements of the target's kind to one that holds words from around it. */
function kindNear(page: PageIndex, landmark: Element, kind: string): Element[] {
  const row = page.rowOf(landmark);
  const near: Element[] = [];
  for (const around of lineageOf(landmark).take(6)) {
    const inside = fitting(around, kind);
    if (around.matches(kind)) near.push(around);
    if (inside.length + near.length <= MAX_AROUND * 2) near.push(...inside);
    if (around === row || (!row && near.length > 2)) break;
  }
  return near;
}

function inRoot(page: PageIndex, root: Root, target: Description): Element[] {
  const byAttribute = (names: string[], value?: string): Element[] =>
    value ? fitting(root, names.map((name) => `[${name}^="${CSS.escape(value)}"]`).join()) : [];
  const tag = CSS.escape(target.tag);
  const classes = (target.classes ?? []).slice(0, 3).map((name) => `.${CSS.escape(name)}`);
  const kind = [tag, classes.join("") || []].flat().join();
  const own = elementsWithWords(page, root, target.text ?? target.label);
  const landmarks = [target.item, target.neighbours].flatMap((words) =>
    elementsWithWords(page, root, words).slice(0, LEADS),
  );
  return [
    ...byAttribute(TEST_IDS, target.testId),
    ...byAttribute(["id"], target.id),
    ...byAttribute(["name"], target.name),
    ...byAttribute(["href", "src"], target.href),
    ...byAttribute(LABELS, target.label),
    ...fitting(root, tag + classes.join("")),
    ...own.slice(0, COMMON).map((element) => element.closest(kind) ?? element),
    ...own.slice(0, LEADS).flatMap((element) => [...lineageOf(element).take(4)]),
    ...landmarks.flatMap((landmark) => kindNear(page, landmark, kind)),
  ];
}

export function shortlist(page: PageIndex, roots: Root[], target: Description): Element[] {
  const nominated = roots.flatMap((root) => inRoot(page, root, target));
  return [...new Set([...nearPath(page, target.path), ...nominated])].filter(isCandidate);
}

/** The elements before and after it in the document, and those around it. */
export function surroundings(element: Element): Element[] {
  const near = [...lineageOf(element)].slice(1);
  for (const step of ["previousNode", "nextNode"] as const) {
    const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_ELEMENT);
    walker.currentNode = element;
    for (let taken = 0; taken < SURROUNDING && walker[step](); taken++)
      near.push(walker.currentNode as Element);
  }
  return near.filter(isCandidate);
}

/** Secret fields can be marked, though they are never read. */
const isCandidate = (element: Element): boolean =>
  isReadable(element) || element.matches("input, textarea, select");
