// Selected text, and finding it again by its words and those around it.

import { maskSecrets } from "../shared/secrets.ts";
import { clip, ELLIPSIS, shortened } from "../shared/text.ts";
import type { Quote } from "../wire.ts";
import { isReadable, squeeze } from "./text.ts";
import { isElement, rootOf } from "./tree.ts";

const CONTEXT = 32;
const LONGEST = 2000;
/** Characters of context that must agree before reworded text, or a far repeat, is accepted. */
const CONVINCING = 12;

/** A node's text without white space, which a reformatted source file changes. */
interface Letters {
  text: string;
  nodes: { node: Text; start: number }[];
}

const bare = (text: string): string => text.replace(/\s+/g, "");

function* textsIn(scope: Node): Generator<Text> {
  for (let child = scope.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE) yield child as Text;
    else if (isElement(child) && isReadable(child)) yield* textsIn(child);
  }
}

function lettersOf(scope: Node): Letters {
  const letters: Letters = { text: "", nodes: [] };
  for (const node of textsIn(scope)) {
    letters.nodes.push({ node, start: letters.text.length });
    letters.text += bare(node.data);
  }
  return letters;
}

function rangeOver({ nodes }: Letters, start: number, end: number): Range {
  const locate = (letter: number): [Text, number] => {
    const { node, start: first } = nodes.findLast((entry) => entry.start <= letter)!;
    return [node, [...node.data.matchAll(/\S/g)][letter - first]!.index];
  };
  const [last, offset] = locate(end - 1);
  const range = last.ownerDocument.createRange();
  range.setStart(...locate(start));
  range.setEnd(last, offset + 1);
  return range;
}

export function quoteOf(range: Range): Quote {
  let [prefix, exact, suffix] = ["", "", ""];
  for (const node of textsIn(rootOf(range.startContainer))) {
    const side = range.intersectsNode(node) ? 0 : range.comparePoint(node, 0);
    const cut = side < 0 ? node.length : 0;
    const start = node === range.startContainer ? range.startOffset : cut;
    const end = node === range.endContainer ? range.endOffset : side ? cut : node.length;
    prefix += node.data.slice(0, start);
    exact += node.data.slice(start, end);
    suffix += node.data.slice(end);
    if (side > 0 && squeeze(suffix).length >= CONTEXT) break;
  }
  return {
    exact: shortened(maskSecrets(squeeze(exact)), LONGEST),
    prefix: maskSecrets(prefix.replace(/\s+/g, " ")).slice(-CONTEXT).toWellFormed(),
    suffix: clip(maskSecrets(suffix.replace(/\s+/g, " ")), CONTEXT),
  };
}

function* occurrences(text: string, part: string): Generator<number> {
  if (!part) return;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}

/** How many characters of the context stand right before `start` and right after `end`. */
function agreement(text: string, start: number, end: number, { prefix, suffix }: Quote): number {
  let [before, after] = [0, 0];
  while (before < prefix.length && text[start - before - 1] === prefix.at(-before - 1)) before++;
  while (after < suffix.length && text[end + after] === suffix[after]) after++;
  return before + after;
}

/** The spans that lie between the quote's own prefix and suffix, whatever they say now. */
function* reworded(text: string, { exact, prefix, suffix }: Quote): Generator<[number, number]> {
  const [before, after] = [prefix.slice(-CONVINCING), suffix.slice(0, CONVINCING)];
  const longest = exact.length * 2 + (exact.includes(ELLIPSIS) ? LONGEST : CONTEXT * 2);
  const starts = before ? [...occurrences(text, before)].map((at) => at + before.length) : [0];
  for (const start of starts) {
    const end = after ? text.indexOf(after, start) : text.length;
    if (end > start && end - start <= longest) yield [start, end];
  }
}

function search(letters: Letters, quote: Quote, least: number): Range | null {
  const { text } = letters;
  const verbatim = [...occurrences(text, quote.exact)].map((at) => [at, at + quote.exact.length]);
  let best: { start: number; end: number; score: number } | undefined;
  for (const [start = 0, end = 0] of [...verbatim, ...reworded(text, quote)]) {
    const isSame = maskSecrets(text.slice(start, end)) === maskSecrets(quote.exact);
    const own = isSame ? Math.min(end - start, CONTEXT) : 0;
    const score = agreement(text, start, end, quote) + own;
    const enough = own ? least : CONVINCING;
    if (score >= enough && score > (best?.score ?? 0)) best = { start, end, score };
  }
  return best ? rangeOver(letters, best.start, best.end) : null;
}

/** Finds the quote in `near`, or else anywhere that its context matches. */
export function findQuote(quote: Quote, near?: Element | null): Range | null {
  const wanted = {
    exact: bare(quote.exact.length >= LONGEST - 1 ? quote.exact.replace(/…$/, "") : quote.exact),
    prefix: bare(quote.prefix),
    suffix: bare(quote.suffix),
  };
  const whole = wanted.exact.length + wanted.prefix.length + wanted.suffix.length;
  return (
    (near && search(lettersOf(near), wanted, 1)) ??
    search(lettersOf(near ? rootOf(near) : document), wanted, Math.min(whole, CONTEXT))
  );
}
