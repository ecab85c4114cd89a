// Tells a list's entry that was reworded from another that has come in its place.

/** What an entry says and is named by. All texts here are fingerprints. */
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
  /** Whether the list shows data, which can arrive at either end, and not a designed few. */
  isLong?: boolean;
}

/** An imported note may bring anything. */
export const isWhole = (entry: Entry | undefined): boolean =>
  [entry?.texts, entry?.words, entry?.names, entry?.before, entry?.after].every(Array.isArray);

/** An entry as it is now: what each in its list says, and its place among them. */
export interface ListPosition {
  list: string[];
  at: number;
}

/** `replaced` is by a new entry, and `displaced` by one that was there before. */
export type EntryChange = "reworded" | "replaced" | "displaced";

/** An entry that keeps this share of its own words is the same. Less can be chance. */
const KEPT_WORDS = 1 / 3;

/**
 * What became of an entry, if its own words are not in `now`. At an open end of a list, rewording
 * and replacing can make the same page, and then it counts as replaced.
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
