// Pairs the elements of two surveys of a page.

import { djb2 } from "../../page/hash.ts";
import type { Part } from "./types.ts";

/** One survey's elements, and the partner of each in the other survey, or -1. */
export class Side {
  readonly children: number[][];
  /** A hash of all the words in each, or 0 if it has none. */
  readonly content: number[];
  readonly partner: number[];

  constructor(readonly parts: Part[]) {
    this.children = parts.map(() => []);
    this.content = parts.map(({ words, isClock }) => (isClock ? 1 : (words ?? 0)));
    this.partner = parts.map(() => -1);
    for (const [index, { parent }] of parts.entries()) this.children[parent]?.push(index);
    for (let index = parts.length - 1; index > 0; index--) {
      const [own, { parent }] = [this.content[index]!, parts[index]!];
      const around = this.content[parent];
      if (own) this.content[parent] = around ? djb2(`${around},${own}`) : own;
    }
  }

  isFree = (index: number): boolean => this.partner[index] === -1;
}

type Key = (side: Side, index: number) => string | undefined;

const byKind: Key = ({ parts }, index) => `${parts[index]!.tag}.${parts[index]!.kind}`;
const byAll: Key = (side, index) => `${byKind(side, index)} ${side.content[index]}`;
const byContent: Key = ({ content, children }, index) =>
  content[index] ? `${content[index]} ${children[index]!.length}` : undefined;
const byTag: Key = ({ parts }, index) => parts[index]!.tag;

/** `known` are pairs of indexes that the matcher has found already. */
export function align(old: Part[], now: Part[], known: [number, number][]): [Side, Side] {
  const [before, after] = [new Side(old), new Side(now)];
  const pair = (one: number, other: number): void => {
    if (!before.isFree(one) || !after.isFree(other)) return;
    before.partner[one] = other;
    after.partner[other] = one;
  };
  const grouped = (side: Side, indexes: number[], key: Key) =>
    Map.groupBy(indexes.filter(side.isFree), (index) => key(side, index));

  /** Pairs those with the same key, in their order. */
  function pairBy(key: Key, ones: number[], others: number[], onlyUnique = false): void {
    const theirs = grouped(after, others, key);
    for (const [value, ours] of grouped(before, ones, key)) {
      const same = (value !== undefined && theirs.get(value)) || [];
      if (onlyUnique && (ours.length > 1 || same.length > 1)) continue;
      for (const [at, other] of same.slice(0, ours.length).entries()) pair(ours[at]!, other);
    }
  }

  pair(0, 0);
  for (const [one, other] of known) pair(one, other);
  // Words that stand once on the page identify an element wherever it has moved.
  const withWords = (side: Side) => [...side.parts.keys()].filter((index) => side.content[index]);
  pairBy(byAll, withWords(before), withWords(after), true);
  // Then what holds a pair.
  for (let one = old.length - 1; one > 0; one--) {
    const [up, otherUp] = [old[one]!.parent, now[before.partner[one]!]?.parent ?? -1];
    if (otherUp >= 0 && byKind(before, up) === byKind(after, otherUp)) pair(up, otherUp);
  }
  // Then what a pair holds, also through a wrapper that only one side has.
  const within = (side: Side, indexes: number[]): number[] =>
    indexes.flatMap((index) => (side.isFree(index) ? [index, ...side.children[index]!] : []));
  for (let one = 0; one < old.length; one++) {
    if (before.isFree(one)) continue;
    const [ones, others] = [before.children[one]!, after.children[before.partner[one]!]!];
    for (const key of [byAll, byKind]) pairBy(key, ones, others);
    pairBy(byAll, within(before, ones), within(after, others));
    for (const key of [byContent, byTag]) pairBy(key, ones, others);
  }
  return [before, after];
}
