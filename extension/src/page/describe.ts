// An element as the agent receives it.

import { clip, ELLIPSIS } from "../shared/text.ts";
import { type ElementName, type FallbackSelector, LIMITS, type MarkedElement } from "../wire.ts";
import { withinOf } from "./alike.ts";
import { anchorOf } from "./find.ts";
import { djb2 } from "./hash.ts";
import { classesOf, idOf } from "./names.ts";
import { rectOf } from "./rects.ts";
import { cssPathOf, selectorOf } from "./selector.ts";
import { snapshotOf } from "./snapshot.ts";
import { contentOf, shownWordsOf } from "./text.ts";

function contentHashOf(element: Element): string | undefined {
  const text = contentOf(element);
  return text ? `${clip(text, 40)}-${djb2(text).toString(16)}` : undefined;
}

function classListOf(element: Element): string[] {
  const all = classesOf(element);
  if (all.length <= LIMITS.classes) return all;
  const kept = all.slice(0, LIMITS.classes - 1);
  return [...kept, `${ELLIPSIS} and ${all.length - kept.length} more`];
}

function named(element: Element, quick: boolean): ElementName {
  const cssPath = cssPathOf(element);
  const id = idOf(element);
  const contentHash = contentHashOf(element);
  const fallbacks: FallbackSelector[] = [
    { type: "id", value: id && `#${CSS.escape(id)}` },
    { type: "cssPath", value: cssPath },
    { type: "contentHash", value: contentHash ?? "" },
  ];
  return {
    selector: quick ? cssPath : selectorOf(element),
    fallbackSelectors: fallbacks.filter(({ value }) => value),
    tagName: element.localName,
    classes: classListOf(element),
    elementText: shownWordsOf(element, 200) || undefined,
    contentHash,
  };
}

function described(element: Element, quick: boolean): MarkedElement {
  return {
    ...named(element, quick),
    within: withinOf(element, 60),
    rect: rectOf(element),
    anchor: anchorOf(element, quick),
    snapshot: snapshotOf(element),
  };
}

export const nameOf = (element: Element): ElementName => named(element, false);

export const describe = (element: Element): MarkedElement => described(element, false);

/** Skips the whole-page searches: the selector is the path, and the rivals are its siblings. */
export const describeQuickly = (element: Element): MarkedElement => described(element, true);
