// What an element's markup would have in common with it, for finding it in files.

import type { ElementSketch, SourceTrail } from "../../wire.ts";
import { oneLine, ownWords, publicAttributes, wordsUnder } from "../context/public.ts";
import { isIgnored } from "../tree.ts";
import { vocabularyOf } from "./vocabulary.ts";

const GENERATIONS = 6;

/** A trail that has only what a search needs. */
export function sketchOf(element: Element): SourceTrail {
  return {
    frames: [],
    lineage: lineageOf(element),
    vocabulary: vocabularyOf(element.ownerDocument),
  };
}

/** The element, then its ancestors. */
function lineageOf(element: Element): ElementSketch[] {
  const lineage: ElementSketch[] = [];
  for (
    let at: Element | null = element;
    at && lineage.length < GENERATIONS;
    at = at.parentElement
  ) {
    const siblings = [...(at.parentElement?.children ?? [at])].filter((one) => !isIgnored(one));
    const own = ownWords(at);
    lineage.push({
      tag: at.localName,
      attributes: publicAttributes(at).slice(0, 16),
      text: oneLine(own || (wordsUnder(at).next().value?.data ?? ""), 100) || undefined,
      nested: !own,
      place: [siblings.indexOf(at), siblings.length],
    });
  }
  return lineage;
}
