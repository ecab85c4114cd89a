// What an element's markup would have in common with it, for finding it in files.

import type { ElementSketch } from "../../wire.ts";
import { oneLine, ownText, publicAttributes } from "../context/public.ts";
import { isIgnored } from "../tree.ts";

const GENERATIONS = 6;

/** The element, then its ancestors. */
export function lineageOf(element: Element): ElementSketch[] {
  const lineage: ElementSketch[] = [];
  for (
    let at: Element | null = element;
    at && lineage.length < GENERATIONS;
    at = at.parentElement
  ) {
    const siblings = [...(at.parentElement?.children ?? [at])].filter((one) => !isIgnored(one));
    lineage.push({
      tag: at.localName,
      attributes: publicAttributes(at).slice(0, 16),
      text: oneLine(ownText(at), 100) || undefined,
      place: [siblings.indexOf(at), siblings.length],
    });
  }
  return lineage;
}
