// What an element's markup would have in common with it, for finding it in files.

import type { ElementSketch } from "../../wire.ts";
import { clip, ownText, publicAttributes } from "../context/public.ts";

const GENERATIONS = 6;

/** The element, then its ancestors. */
export function lineageOf(element: Element): ElementSketch[] {
  const lineage: ElementSketch[] = [];
  for (
    let at: Element | null = element;
    at && lineage.length < GENERATIONS;
    at = at.parentElement
  ) {
    lineage.push({
      tag: at.localName,
      attributes: publicAttributes(at).slice(0, 16),
      text: clip(ownText(at), 100) || undefined,
    });
  }
  return lineage;
}
