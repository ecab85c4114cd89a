// The ids, classes and short texts of a whole page, as a Bloom filter. A template that made part of
// the page shares many of them, and one that only has a similar element does not.

import { ownWords } from "../context/public.ts";
import { djb2 } from "../hash.ts";
import { squeeze } from "../text.ts";

/** Four bits to a hex digit. src/source/vocabulary.rs reads it. */
const DIGITS = 2000;
/** More would fill the filter, and take too long. */
const MAX_WORDS = 2000;
const MAX_ELEMENTS = 5000;

export function vocabularyOf(page: Document): string {
  const words = new Set<string>();
  const elements = page.getElementsByTagName("*");
  for (let at = 0; at < MAX_ELEMENTS && words.size < MAX_WORDS; at++) {
    const element = elements[at];
    if (!element) break;
    const names = ["id", "name"].map((name) => element.getAttribute(name) ?? "");
    for (const word of [...names, ...element.classList, squeeze(ownWords(element))]) {
      if (word.length < 100) words.add(word);
    }
  }
  const digits = new Uint8Array(DIGITS);
  for (const hash of [...words].map(djb2)) {
    for (const bit of [hash, hash >>> 13].map((half) => half % (4 * DIGITS))) {
      digits[bit >> 2]! |= 1 << (bit & 3);
    }
  }
  return [...digits].map((digit) => digit.toString(16)).join("");
}
