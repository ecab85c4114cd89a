// How alike two values are, from 0 to 1.

/** Scripts without spaces count each character as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu;

/** A text, prepared for comparing. */
export class Phrase {
  readonly words: Set<string>;
  readonly letters: string;
  /** Its words in order, each with a space after it. */
  readonly start: string;

  constructor(text = "") {
    const words = text.toLowerCase().match(WORD) ?? [];
    this.words = new Set(words);
    // A text of symbols alone, such as ×, is still something to compare.
    this.letters = words.join("") || text;
    this.start = `${words.join(" ") || text} `;
  }
}

function sharedWords(one: Phrase, other: Phrase): number {
  let shared = 0;
  for (const word of one.words) if (other.words.has(word)) shared++;
  return shared;
}

/** By whole words, in any order. */
export function overlap(one: Phrase, other: Phrase): number {
  return (2 * sharedWords(one, other)) / (one.words.size + other.words.size) || 0;
}

/** The share of the first's words that the second has. */
export function containment(one: Phrase, other: Phrase): number {
  return sharedWords(one, other) / one.words.size || 0;
}

/** By runs of three letters, which forgives "Login" for "Log in". */
function spelling({ letters: one }: Phrase, { letters: other }: Phrase): number {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  // Any two long texts share most of their runs.
  if (short.length > 40) return 0;
  let shared = 0;
  for (let at = 0; at + 3 <= short.length; at++)
    if (long.includes(short.slice(at, at + 3))) shared++;
  return shared && (2 * shared) / (one.length + other.length - 4);
}

/** "Order 1041" and "Order 1042" are nearly the same text, and not the same thing. */
const INEXACT = 0.8;
/** Words get added and dropped at the end: a count, a hint for screen readers. */
const CONTINUED = 0.6;

export function resemblance(one: Phrase, other: Phrase): number {
  if (!one.letters || !other.letters) return 0;
  if (one.letters === other.letters) return 1;
  const isContinued = one.start.startsWith(other.start) || other.start.startsWith(one.start);
  return INEXACT * Math.max(overlap(one, other), spelling(one, other), isContinued ? CONTINUED : 0);
}

const tagOf = (step: string): string => step.slice(0, step.indexOf("["));

/** By the steps shared at both ends, so that a new wrapper in the middle costs little. */
export function pathSimilarity(one: string[], other: string[]): number {
  const shortest = Math.min(one.length, other.length);
  let head = 0;
  while (head < shortest && one[head] === other[head]) head++;
  let shared = head;
  for (let back = 1; back <= shortest - head; back++) {
    const [ours, theirs] = [one.at(-back)!, other.at(-back)!];
    shared += ours === theirs ? 1 : tagOf(ours) === tagOf(theirs) ? 0.5 : 0;
  }
  return shared / Math.max(one.length, other.length);
}

export const ratio = (one: number, other: number): number =>
  Math.min(one, other) / Math.max(one, other) || 0;
