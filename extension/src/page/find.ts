// Finds a marked element again after the page has changed.

import type { MarkedElement } from "../wire.ts";
import { resolve } from "./selector.ts";
import { wordsOf } from "./text.ts";

export interface Found {
  element: Element;
  /** From 0 to 1. */
  confidence: number;
}

export function anchorOf(element: Element): unknown {
  return { text: wordsOf(element, 100) };
}

export function find(marked: MarkedElement): Found | null {
  const element = resolve(marked.selector);
  return element && { element, confidence: stillIs(marked, element) ? 1 : 0.5 };
}

export async function findAll(
  all: MarkedElement[],
  signal?: AbortSignal,
): Promise<(Found | null)[]> {
  signal?.throwIfAborted();
  return all.map(find);
}

/** Whether an element still says what it said: a framework may reuse a row for another item. */
export function stillIs(marked: MarkedElement, element: Element): boolean {
  return element.isConnected && wordsOf(element, 200) === (marked.elementText ?? "");
}
