// What an element's markup would have in common with it, for finding it in files.

import { maskSecrets } from "../../shared/secrets.ts";
import { clip } from "../../shared/text.ts";
import { nextTask } from "../../shared/slices.ts";
import type { ElementSketch, SourceTrail } from "../../wire.ts";
import { ownWords, publicAttributes, wordsUnder } from "../context/public.ts";
import { squeeze } from "../text.ts";
import { lineageOf, ownChildrenOf, rootOf } from "../tree.ts";
import { vocabularyOf } from "./vocabulary.ts";

const MAX_DEPTH = 6;

/** A trail that has only what a search needs. */
export async function sketchOf(element: Element): Promise<SourceTrail> {
  const lineage = sketchLineage(element);
  // Reading the whole page is slow, and need not delay the card.
  await nextTask();
  const lang = element.closest("[lang]")?.getAttribute("lang")?.toWellFormed() || undefined;
  return { frames: [], lineage, lang, vocabulary: vocabularyOf(element.ownerDocument) };
}

/** The element, then its ancestors. */
function sketchLineage(element: Element): ElementSketch[] {
  const own = lineageOf(element).filter((at) => rootOf(at) === rootOf(element));
  return [...own.take(MAX_DEPTH)].map((at) => {
    const siblings = at.parentElement ? ownChildrenOf(at.parentElement) : [at];
    const words = ownWords(at);
    const first = words || (wordsUnder(at).next().value?.data ?? "");
    return {
      tag: at.localName,
      attributes: publicAttributes(at).slice(0, 16),
      text: clip(maskSecrets(squeeze(first)), 100) || undefined,
      nested: !words,
      place: [siblings.indexOf(at), siblings.length],
    };
  });
}
