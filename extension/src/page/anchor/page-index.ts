// Cached facts about the DOM, shared by searches until the page changes.

import { maskSecrets } from "../../shared/secrets.ts";
import { itemOf } from "../alike.ts";
import { djb2 } from "../hash.ts";
import { classesOf, idOf, isStableClass, isStableId, TEST_IDS } from "../names.ts";
import { type Offsets, placeOf } from "../place.ts";
import { isReadable, labelOf, wordsOf } from "../text.ts";
import { isElement, lineageOf, ownChildrenOf, parentOf, type Root } from "../tree.ts";
import type { Description, Outline } from "./description.ts";

export const LABELS = ["aria-label", "alt", "placeholder", "title"];
const TEXT_LENGTH = 100;
/** Enough to recognise a secret that starts before a cut. */
const SECRET_LENGTH = 2000;
const NEIGHBOUR_LENGTH = 30;
const ANCESTORS_NAMED = 4;
/** This many similar siblings are taken to be data, not fixed content. */
export const LONG_LIST = 8;
/** Left by Astro and by inspector plugins; then the style scopes of Vue, Angular and Svelte. */
const SOURCE_ATTRIBUTE = /^data-(astro-source-file|v-inspector|insp-path|locatorjs)$/;
const SCOPE_ATTRIBUTE = /^(data-v-\w{8}|data-astro-cid-|_ngcontent-)/;

function firstAttribute(element: Element, names: string[], length: number): string | undefined {
  for (const name of names) {
    const value = element.getAttribute(name);
    // A `data:` address can be megabytes long.
    if (value) return maskSecrets(value.slice(0, length + SECRET_LENGTH)).slice(0, length);
  }
  return undefined;
}

function sourceOf(element: Element): string | undefined {
  for (const name of element.getAttributeNames()) {
    // Without its line, which any edit above it shifts.
    if (SOURCE_ATTRIBUTE.test(name))
      return element.getAttribute(name)!.replace(/:\d.*/, "").slice(-80);
    if (SCOPE_ATTRIBUTE.test(name)) return name;
  }
  return element.getAttribute("class")?.match(/\bsvelte-\w+/)?.[0];
}

function insideOf(element: Element): string {
  const parts: string[] = [];
  for (let child = element.firstChild; child && parts.length < 3; child = child.nextSibling) {
    if (isElement(child))
      parts.push(`${child.localName} ${firstAttribute(child, ["src", "class"], 30) ?? ""}`);
    else if (child.nodeType === Node.TEXT_NODE && child.nodeValue!.trim()) parts.push("textnode");
  }
  return parts.join(" ");
}

/** A header or a "load more" row is built differently, and so does not count as one more. */
const isAtEnd = (item: Element): boolean =>
  [item.previousElementSibling, item.nextElementSibling].some(
    (other) =>
      other?.localName !== item.localName || other.childElementCount !== item.childElementCount,
  );

function memo<K, V>(work: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key)!;
  };
}

export class PageIndex {
  #offsets: Offsets = new Map();

  /** A root's text nodes, their texts in lower case, joined, and the words looked up so far. */
  textIn = memo((root: Root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const [nodes, starts] = [[] as Node[], [] as number[]];
    let text = "";
    for (let node; (node = walker.nextNode());) {
      nodes.push(node);
      starts.push(text.length);
      text += `${node.nodeValue!.toLowerCase()} `;
    }
    return { nodes, starts, text, holders: new Map<string, Node[] | undefined>() };
  });

  /** A parent's children, by tag. */
  childrenByTag = memo((parent: ParentNode) =>
    Map.groupBy(ownChildrenOf(parent), (child) => child.localName),
  );

  sameTagOf = (element: Element): Element[] =>
    this.childrenByTag(element.parentNode!).get(element.localName) ?? [];

  #pathOf: (element: Element) => string = memo((element) => {
    const parent = parentOf(element);
    const step = `/${element.localName}[${this.sameTagOf(element).indexOf(element) + 1}]`;
    return (parent ? this.#pathOf(parent) : "") + step;
  });

  #slotOf: (element: Element) => number = memo((element) => {
    const parent = parentOf(element);
    if (!parent || element.localName === "body") return 0;
    const siblings = [...this.childrenByTag(element.parentNode!).values()];
    const count = siblings.reduce((sum, sameTag) => sum + sameTag.length, 0);
    return djb2([this.#slotOf(parent), this.sameTagOf(element).indexOf(element), count].join());
  });

  /** The names of an element and the nearest around it that have one. */
  #namesOf: (element: Element | null) => string[] = memo((element) => {
    if (!element || element.localName === "body") return [];
    const name =
      [idOf(element)].find(isStableId) ??
      classesOf(element).find(isStableClass) ??
      element.localName.replace(/^(div|span)$/, "");
    const around = this.#namesOf(parentOf(element));
    return name ? [name.slice(0, 30), ...around].slice(0, ANCESTORS_NAMED) : around;
  });

  /** The table row or the entry of a long list that it is, or is in. */
  rowOf: (element: Element | null) => Element | undefined = memo((element) => {
    if (!element || element.localName === "body") return undefined;
    if (element.matches("tr, [role=row]")) return element;
    const sameTag = this.sameTagOf(element);
    const kind = classesOf(element)[0];
    const isListed =
      sameTag.length >= LONG_LIST &&
      this.wordsOf(element) !== "" &&
      !element.matches("td, th, section, [role*=cell]") &&
      [sameTag[1]!, sameTag.at(-2)!].every((other) => classesOf(other)[0] === kind);
    return isListed ? element : this.rowOf(parentOf(element));
  });

  wordsOf = memo((node: Node) => wordsOf(node, TEXT_LENGTH));

  #beside(element: Element, side: "previousSibling" | "nextSibling"): string {
    let tries = 12;
    for (const at of lineageOf(element)) {
      for (let node = at[side]; node; node = node[side]) {
        const words = this.wordsOf(node);
        if (words) return words.slice(0, NEIGHBOUR_LENGTH);
        if (isElement(node) && --tries === 0) return "";
      }
    }
    return "";
  }

  /** What it says and how it is styled: the cheap part of a description. */
  outline = memo((element: Element): Outline => {
    const fieldLabel = labelOf(element);
    const link = element.hasAttribute("src") ? element : (element.closest("[href]") ?? element);
    return {
      tag: element.localName,
      name: firstAttribute(element, ["name"], 60),
      // A query may hold a token.
      href:
        firstAttribute(link, ["href", "src"], 100)?.replace(/\?.*|^#!?$|^javascript:.*/, "") ||
        undefined,
      label: firstAttribute(element, LABELS, 60) ?? (fieldLabel && this.wordsOf(fieldLabel)),
      text: this.wordsOf(element) || undefined,
      inside: (isReadable(element) && insideOf(element)) || undefined,
      classes: classesOf(element).slice(0, 8),
    };
  });

  containerOf = memo((element: Element) => this.rowOf(element) ?? itemOf(element)?.container);

  describe = memo((element: Element): Description => {
    const { x, y, w, h } = placeOf(element, this.#offsets);
    const row = this.rowOf(element);
    const container = this.containerOf(element);
    const flanks = row && [row.previousElementSibling, row.nextElementSibling];
    return {
      ...this.outline(element),
      path: this.#pathOf(element),
      box: [Math.round(x), Math.round(y), Math.round(w), Math.round(h)],
      role: firstAttribute(element, ["role", "type"], 20),
      id: firstAttribute(element, ["id"], 60),
      testId: firstAttribute(element, TEST_IDS, 60),
      source: sourceOf(element),
      slot: this.#slotOf(element).toString(36),
      neighbours: `${this.#beside(element, "previousSibling")} ${this.#beside(element, "nextSibling")}`,
      ancestry: this.#namesOf(parentOf(element)).join(" "),
      item: (container && wordsOf(container, TEXT_LENGTH, element)) || undefined,
      flanks:
        flanks && djb2(flanks.map((flank) => flank && this.wordsOf(flank)).join()).toString(36),
      atEnd: (container && isAtEnd(container)) || undefined,
    };
  });
}
