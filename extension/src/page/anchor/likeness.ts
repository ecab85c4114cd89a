// How much one element is like another, from their descriptions alone.

import { isStableClass, isStableId } from "../names.ts";
import type { Description } from "./description.ts";
import { containment, overlap, pathSimilarity, Phrase, ratio, resemblance } from "./similarity.ts";

/** What each agreement is worth. Only what the marked element had is counted. */
const WEIGHTS = {
  /** Put there to find the element by, and left alone by a fix. */
  testId: 4,
  /** What a person knows it by. A fix may reword it, so it cannot outvote all the rest. */
  text: 3,
  /** Its words anywhere in the other's text, label, address or id: text often becomes an icon. */
  topic: 1,
  label: 1.5,
  /** Numbered ids get handed to a neighbour, so an id is worth less than a test id. */
  id: 1.5,
  name: 1.5,
  href: 2,
  /** The one thing that tells the rows of a table apart. */
  item: 3,
  neighbours: 1.5,
  /** Tag and role: shared by many, but they set an element apart from its own wrapper. */
  kind: 1.5,
  classes: 1,
  source: 0.5,
  ancestry: 1,
  /** Path, place and size each shift with edits elsewhere, so they mostly break ties. */
  path: 1,
  place: 1.5,
  size: 0.75,
};

type Feature = keyof typeof WEIGHTS;
export type Agreement = Partial<Record<Feature, number>>;

/** At this distance in pixels, a place counts half. */
const NEARBY = 150;
/** Tags that stand in for one another. */
const FAMILIES = [
  /^(a|button|input|summary)$/,
  /^h\d$/,
  /^(input|select|textarea)$/,
  /^(img|svg|i)$/,
];

const spaced = (name = ""): string => name.replace(/([a-z])([A-Z])/g, "$1 $2");
/** Links of one site share their start, which says nothing. */
const addressOf = (href = ""): string =>
  href.replace(/^javascript:.*|^\w+:\/\/(www\.)?/, "").replace(/^[^/]+\/(?=[^#?])/, "");

/** A description, prepared once for many comparisons. */
export class Profile {
  readonly text: Phrase;
  readonly label: Phrase;
  readonly id: Phrase;
  readonly name: Phrase;
  readonly href: Phrase;
  readonly all: Phrase;
  readonly item: Phrase;
  readonly neighbours: Phrase;
  readonly classes: Phrase;
  readonly ancestry: Phrase;
  readonly steps: string[];

  constructor(readonly of: Description) {
    const id = isStableId(of.id ?? "") ? spaced(of.id) : "";
    this.text = new Phrase(of.text ?? of.label);
    this.label = new Phrase(of.label);
    this.id = new Phrase(id);
    this.name = new Phrase(spaced(of.name));
    this.href = new Phrase(addressOf(of.href));
    this.all = new Phrase([of.text, of.label, id, spaced(of.name), addressOf(of.href)].join(" "));
    this.item = new Phrase(of.item);
    this.neighbours = new Phrase(of.neighbours);
    this.classes = new Phrase(spaced(of.classes?.filter(isStableClass).join(" ")));
    this.ancestry = new Phrase(of.ancestry);
    this.steps = of.path.split("/").slice(1);
  }
}

function kindSimilarity(one: Description, other: Description): number {
  if (one.tag === other.tag) return one.role === other.role ? 1 : 0.7;
  const isKin = FAMILIES.some((family) => family.test(one.tag) && family.test(other.tag));
  return isKin || (one.role ?? one.tag) === (other.role ?? other.tag) ? 0.6 : 0;
}

/** How far each feature of `old` agrees with `now`. */
export function agreement(old: Profile, now: Profile): Agreement {
  const [x, y, width, height] = old.of.box;
  const [nowX, nowY, nowWidth, nowHeight] = now.of.box;
  const found: Agreement = {
    kind: kindSimilarity(old.of, now.of),
    path: pathSimilarity(old.steps, now.steps),
    place: nowWidth + nowHeight && NEARBY / (NEARBY + Math.hypot(x - nowX, y - nowY)),
    size: (ratio(width, nowWidth) + ratio(height, nowHeight)) / 2,
  };
  for (const key of ["text", "label", "id", "name", "href"] as const) {
    if (old[key].letters) found[key] = resemblance(old[key], now[key]);
  }
  for (const key of ["item", "neighbours", "classes", "ancestry"] as const) {
    if (old[key].words.size) found[key] = overlap(old[key], now[key]);
  }
  for (const key of ["testId", "source"] as const) {
    if (old.of[key]) found[key] = Number(old.of[key] === now.of[key]);
  }
  if (old.text.words.size) found.topic = containment(old.text, now.all);
  // Saying nothing is a feature too: an icon is not like a paragraph.
  if (!old.text.letters) found.topic = Number(!now.text.letters);
  return found;
}

/** The weighted mean of an agreement, from 0 to 1. */
export function scoreOf(found: Agreement): number {
  let [sum, most] = [0, 0];
  for (const key in found) {
    sum += WEIGHTS[key as Feature] * found[key as Feature]!;
    most += WEIGHTS[key as Feature];
  }
  return sum / most;
}

export const likeness = (old: Profile, now: Profile): number => scoreOf(agreement(old, now));
