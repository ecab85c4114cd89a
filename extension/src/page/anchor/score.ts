// How much one element is like another, from their descriptions alone.

import { isStableClass, isStableId } from "../names.ts";
import type { Description } from "./description.ts";
import { containment, overlap, pathSimilarity, Phrase, ratio, resemblance } from "./similarity.ts";

/** What each agreement is worth. Only what the marked element had is counted. */
const WEIGHTS = {
  /** Put there to find the element by, and left alone by a fix. */
  testId: 4,
  /** What users recognise it by. A fix may reword it, so it must not outweigh the rest. */
  text: 3,
  /** Its words anywhere in the other's text, label, address or id: text often becomes an icon. */
  topic: 1,
  label: 1.5,
  id: 1.5,
  /** A server reads it, so it outlives a redesign of the form. */
  name: 2.5,
  href: 2,
  /** The one thing that tells the rows of a table apart. */
  item: 3,
  neighbours: 1.5,
  /** Tag and role: shared by many, but they set an element apart from its own wrapper. */
  kind: 1.5,
  classes: 1.25,
  inside: 1.5,
  source: 0.5,
  ancestry: 1,
  /** Header, footer, form and the like: the same link often stands in several. */
  region: 1.5,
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
/** The path without its extension, since a site's links share the host. Else the host. */
const addressOf = (href = ""): string =>
  href
    .replace(/^javascript:.*|^\w+:\/\/(www\.)?|\?.*/g, "")
    .replace(/^[^/]+\.\w+\/(?=[^#])/, "")
    .replace(/(\.(html?|php|aspx?|jsp)|\/)$/, "");
/** A final single digit is usually a position, which shifts when an item is added. */
const identityOf = (id = ""): string =>
  isStableId(id) ? spaced(id.replace(/(?<=\D)\d$/, "")) : "";
const REGION = /(?<=\/)(header|footer|nav|aside|main|form|table|dialog)(?=\[)/g;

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
  readonly inside: Phrase;
  readonly ancestry: Phrase;
  readonly region: Phrase;
  readonly steps: string[];

  constructor(readonly of: Description) {
    const id = identityOf(of.id);
    this.text = new Phrase(of.text ?? of.label);
    this.label = new Phrase(of.label);
    this.id = new Phrase(id);
    this.name = new Phrase(spaced(of.name));
    this.href = new Phrase(addressOf(of.href));
    this.all = new Phrase([of.text, of.label, id, spaced(of.name), addressOf(of.href)].join(" "));
    this.item = new Phrase(of.item);
    this.neighbours = new Phrase(of.neighbours);
    this.classes = new Phrase(spaced(of.classes?.filter(isStableClass).join(" ")));
    this.inside = new Phrase(of.inside);
    this.ancestry = new Phrase(of.ancestry);
    this.region = new Phrase(of.path.match(REGION)?.join(" "));
    this.steps = of.path.split("/").slice(1);
  }
}

const nearness = (distance: number): number => NEARBY / (NEARBY + Math.abs(distance));

function kindSimilarity(one: Description, other: Description): number {
  if (one.tag === other.tag) return one.role === other.role ? 1 : 0.7;
  const isRelated = FAMILIES.some((family) => family.test(one.tag) && family.test(other.tag));
  if (isRelated || (one.role ?? one.tag) === (other.role ?? other.tag)) return 0.6;
  // Generic tags, which a refactoring often replaces with semantic ones.
  return /^(div|span)$/.test(one.tag) ? 0.4 : 0;
}

/** How far each feature of `old` agrees with `now`. */
export function agreement(old: Profile, now: Profile): Agreement {
  const [x, y, width, height] = old.of.box;
  const [nowX, nowY, nowWidth, nowHeight] = now.of.box;
  const found: Agreement = {
    kind: kindSimilarity(old.of, now.of),
    path: pathSimilarity(old.steps, now.steps),
    // Content added above pushes everything down, so the same column counts for something alone.
    place:
      nowWidth + nowHeight &&
      (3 * nearness(Math.hypot(x - nowX, y - nowY)) + nearness(x - nowX)) / 4,
    size: (ratio(width, nowWidth) + ratio(height, nowHeight)) / 2,
  };
  for (const key of ["text", "label", "id"] as const) {
    if (old[key].letters) found[key] = resemblance(old[key], now[key]);
  }
  // Programs read these, so a near miss means another field or another page.
  for (const key of ["name", "href"] as const) {
    if (old[key].letters) found[key] = resemblance(old[key], now[key]) ** 2;
  }
  for (const key of ["item", "neighbours", "classes", "inside", "ancestry", "region"] as const) {
    if (old[key].words.size) found[key] = overlap(old[key], now[key]);
  }
  for (const key of ["testId", "source"] as const) {
    if (old.of[key]) found[key] = Number(old.of[key] === now.of[key]);
  }
  if (old.text.words.size) found.topic = containment(old.text, now.all);
  // Having no text is a feature too: an icon is not like a paragraph.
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

export const matchScore = (old: Profile, now: Profile): number => scoreOf(agreement(old, now));
