// Tells a list's entry that was reworded from another that has come in its place.

/** A row, card or item among at least two others of its kind. All texts are fingerprints. */
export interface Entry {
  /** Its tag and first class. */
  kind: string;
  /** Those of its texts that no other entry has. */
  texts: string[];
  /** Likewise its ids and addresses. */
  names: string[];
  /** What the entries on either side say. */
  before?: string;
  after?: string;
  /** Whether the list shows data, which can arrive at either end, and not a designed few. */
  isLong?: boolean;
}

/** An entry as it is now: what each in its list says, and its place among them. */
export interface Standing {
  list: string[];
  at: number;
}

export type Fate = "reworded" | "replaced";

/**
 * What became of an entry, if none of its own words are left in `holds`. At an open end of a list,
 * rewording and replacing can make the same page, and then it counts as replaced.
 */
export function fateOf(
  then: Entry,
  holds: string[],
  standings: () => Standing[],
): Fate | undefined {
  const { texts, names, before, after, isLong } = then;
  if (texts.some((text) => holds.includes(text))) return undefined;
  const isOpenToNew = !after || (isLong && !before);
  const isKept =
    names.some((name) => holds.includes(name)) ||
    (!isOpenToNew &&
      standings().some(({ list, at }) => list[at - 1] === before && list[at + 1] === after));
  if (isKept) return isLong ? undefined : "reworded";
  // If its neighbours have new words too, the whole list was reworded.
  const isFamiliar = ({ list }: Standing) => list.some((says) => says === before || says === after);
  return standings().some(isFamiliar) ? "replaced" : undefined;
}
