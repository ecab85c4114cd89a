// Tells a list's entry that was reworded from another that has come in its place.

/** The hashes of an entry's texts and names. */
export interface Content {
  texts: string[];
  words: string[];
  /** Ids and addresses. */
  names: string[];
}

/** A row, card or item among at least two others of its kind, with the content that none of them has. */
export interface Entry extends Content {
  /** Its tag and first class. */
  kind: string;
  /** What the entries on either side say, the nearest first. */
  before: string[];
  after: string[];
  /** Whether the list shows data, which can arrive at either end, and not fixed content. */
  isLong?: boolean;
}

/** An imported note may hold malformed data. */
export const isWhole = (entry: Entry | undefined): boolean =>
  [entry?.texts, entry?.words, entry?.names, entry?.before, entry?.after].every(Array.isArray);

/** The text of each entry in a list now, and this entry's index. */
export interface ListPosition {
  list: string[];
  at: number;
}

/** `replaced` is by a new entry, and `displaced` by one that was there before. */
export type EntryChange = "reworded" | "replaced" | "displaced";

/** An entry that keeps this share of its own words is the same. Less can be chance. */
const KEPT_WORDS = 1 / 3;

/**
 * How an entry changed, if its own words are not in `now`. At the open end of a list, rewording and
 * replacing can look the same, and count as replacing.
 */
export function changeOf(
  then: Entry,
  now: Content,
  find: () => ListPosition[],
): EntryChange | undefined {
  const kept = (key: keyof Content): number =>
    then[key].filter((hash) => now[key].includes(hash)).length;
  if (kept("texts") > 0 || kept("words") > KEPT_WORDS * then.words.length) return undefined;

  const { before, after, isLong } = then;
  const positions = find();
  const isKnown = (text: string): boolean => before.includes(text) || after.includes(text);
  if (positions.some(({ list, at }) => isKnown(list[at]!))) return "displaced";
  const isOpenToNew = !after[0] || (isLong && !before[0]);
  const isFlanked = ({ list, at }: ListPosition): boolean =>
    list[at - 1] === before[0] && list[at + 1] === after[0];
  if (kept("names") > 0 || (!isOpenToNew && positions.some(isFlanked)))
    return isLong ? undefined : "reworded";
  // If its neighbours have new words too, the whole list was reworded.
  return positions.some(({ list }) => list.some(isKnown)) ? "replaced" : undefined;
}
