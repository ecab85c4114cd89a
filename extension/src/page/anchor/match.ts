// Picks the marked element out of a page's descriptions, or says that it is gone.

import { HASH_LENGTH, hashOf } from "../hash.ts";
import { isStableClass } from "../names.ts";
import type { Anchor, Description, Outline } from "./description.ts";
import { type Agreement, agreement, matchScore, Profile, scoreOf } from "./score.ts";

export interface Match {
  /** Among the candidates. */
  index: number;
  /** From 0 to 1. */
  confidence: number;
  /** The next best, if it is close enough to leave a doubt. */
  second?: number;
}

/** Rivals kept in full. Each adds about 400 bytes to a note. */
const RIVALS = 5;
const HASHES = new RegExp(`.{${HASH_LENGTH}}`, "g");
/** With this many elements known from before, the page was edited and not redesigned. */
const FAMILIAR = 2;
/** On such a page most things stay exactly as they were, so each that did adds this much. */
const UNTOUCHED = 0.1;
/** The score that survives a redesign. Lower scores are chance. */
const MIN_SCORE = 0.3;
/** A card that keeps less of its words than this, and has moved too, is another card. */
const SAME_ITEM = 0.3;
/** A text that resembles the old one less than this was replaced, not reworded. */
const SAME_WORDS = 0.5;
/** A lead of this much over the next best leaves no doubt. */
const CLEAR_LEAD = 0.1;

interface Scored {
  index: number;
  profile: Profile;
  found: Agreement;
  score: number;
}

function rank(target: Profile, candidates: Description[]): Scored[] {
  const scored = candidates.map((candidate, index) => {
    const profile = new Profile(candidate);
    const found = agreement(target, profile);
    return { index, profile, found, score: scoreOf(found) };
  });
  return scored.toSorted((one, other) => other.score - one.score);
}

/** An element without text is identified by its children, such as an icon. */
const lookOf = ({ tag, text, inside, label, href, name, classes }: Outline): string =>
  [tag, text ?? inside, label, href, name, classes?.filter(isStableClass)].join("|");

/** Whether two have the same text and appearance. */
export const looksSame = (one: Outline, other: Outline): boolean => lookOf(one) === lookOf(other);

/** Increasingly specific hashes: appearance, with its row's text, and with its neighbours. */
function hashesOf(element: Description): string[] {
  const look = lookOf(element);
  return [look, `${look}|${element.item}`, `${look}||${element.neighbours}`].map(hashOf);
}

/** Omits the text, since an ancestor's text changes when the target is deleted. */
const parentHashOf = ({ tag, classes, path }: Description): string =>
  hashOf(lookOf({ tag, classes }) + path);

/**
 * Records the target with what could be mistaken for it: `alike` are the elements that a search
 * for it turns up, and `near` those that could slide into its place. Neither holds the target.
 */
export function anchorAmong(target: Description, alike: Description[], near: Outline[]): Anchor {
  const own = hashesOf(target);
  const hashes = new Set([
    ...alike.flatMap((other) => hashesOf(other).find((hash) => !own.includes(hash)) ?? []),
    ...near.map((other) => hashOf(lookOf(other))),
    ...alike
      .filter(({ path }) => target.path.startsWith(`${path}/`))
      .filter((holder) => parentHashOf(holder) !== parentHashOf({ ...target, path: holder.path }))
      .map(parentHashOf),
  ]);
  for (const hash of [...own, parentHashOf(target)]) hashes.delete(hash);
  const rivals = rank(new Profile(target), alike).slice(0, RIVALS);
  return { target, rivals: rivals.map(({ profile }) => profile.of), others: [...hashes].join("") };
}

/** Whether it stands exactly where the target stood, with nothing around it disturbed. */
function isInPlace(target: Description, { profile }: Scored): boolean {
  const same = ["slot", "neighbours", "item"] as const;
  return !!target.slot && same.every((key) => profile.of[key] === target[key]);
}

/** How many aspects of it are exactly as they were: words, look, neighbours and insides. */
function untouched(old: Description, now: Description): number {
  const same = [old.neighbours === now.neighbours, old.inside === now.inside];
  return 2 * Number(looksSame(old, now)) + same.filter(Boolean).length;
}

/** The same tag is not enough: it needs the same text or the same surroundings. */
function hasEvidence({ found }: Scored, isFamiliarPage: boolean): boolean {
  const { testId = 0, id = 0, name = 0, href = 0, label = 0, text = 0, topic = 0 } = found;
  const { neighbours = 0, item = 0, path = 0, place = 0, kind = 0, region = 0, size = 0 } = found;
  const identity = Math.max(testId, id, name, label, text);
  if (!isFamiliarPage) {
    const standing = Math.max(path, place, (kind + region + size) / 3);
    return (
      Math.max(identity, href, topic) >= 0.5 || Math.max(neighbours, item) >= 0.4 || standing >= 0.8
    );
  }
  // Where the rest stayed as it was, a fix has changed one or two things about it, not all.
  const { classes = kind, inside = 1, ancestry = 0 } = found;
  const look = (kind + classes + inside + size) / 4;
  const context = Math.max(neighbours, item, ancestry * Math.max(href, place / 2));
  return identity >= 0.5 ? identity + look + context >= 1.4 : look + context >= 1.3;
}

/** Whether it has an id or an address that only the target had. */
function hasOwnName({ target, rivals = [] }: Anchor, now: Description): boolean {
  return (["testId", "id", "href"] as const).some(
    (key) =>
      target[key] &&
      now[key] === target[key] &&
      // What is inside a link has its address too.
      rivals.every((rival) => rival[key] !== now[key] || rival.tag !== target.tag),
  );
}

/** Rows and cards are interchangeable but for their data, so one must show that it is the same. */
function isSameItem(anchor: Anchor, candidate: Scored): boolean {
  const { keys, target, rivals = [] } = anchor;
  const { profile, found } = candidate;
  const now = profile.of;
  if (isInPlace(target, candidate)) return true;
  // At the end of a list, the place of a deleted item is just where the next one arrives.
  const isOpenToNew = target.atEnd && keys?.length !== 0;
  // A fix rewords an element or what stands beside it. With both new, it is another item.
  const isAllNew = (found.item ?? 1) < SAME_ITEM && (found.text ?? 1) < SAME_WORDS;
  const placeTells = !(isOpenToNew || isAllNew) || hasOwnName(anchor, now);
  if (!keys) {
    if (!now.item || (found.item ?? 1) >= SAME_ITEM) return true;
    if (now.tag === target.tag && hasOwnName(anchor, now)) return true;
    const needsItem = !target.text || rivals.some((rival) => looksSame(rival, target));
    return needsItem
      ? placeTells && now.slot === target.slot
      : placeTells || found.text! >= SAME_WORDS;
  }
  const kept = keys.filter((key) => profile.item.words.has(key) || profile.text.words.has(key));
  const hasSameData =
    keys.length > 0 ? kept.length * 3 >= keys.length : (found.item ?? found.text) === 1;
  if (hasSameData) return true;
  return now.flanks ? placeTells && now.flanks === target.flanks : found.text === 1;
}

/** Whether a rival explains this candidate better than the target does, and has no better match. */
function isClaimed(
  target: Description,
  rivals: Profile[],
  candidate: Scored,
  all: Scored[],
): boolean {
  const isUnchanged = looksSame(target, candidate.profile.of);
  return rivals.some((rival) => {
    if (isUnchanged && !looksSame(target, rival.of)) return false;
    const claim = matchScore(rival, candidate.profile);
    return (
      claim > candidate.score && all.every(({ profile }) => matchScore(rival, profile) <= claim)
    );
  });
}

export function match(anchor: Anchor, candidates: Description[]): Match | null {
  const { target } = anchor;
  const ranked = rank(new Profile(target), candidates);
  const rivals = (anchor.rivals ?? []).map((rival) => new Profile(rival));
  const others = new Set(anchor.others?.match(HASHES));
  const isKnown = ({ profile: { of } }: Scored): boolean =>
    [...hashesOf(of), parentHashOf(of)].some((hash) => others.has(hash));
  const known = new Set(ranked.filter(isKnown));
  const isFamiliar = known.size >= FAMILIAR;
  const adjustedScore = (candidate: Scored): number =>
    candidate.score + (isFamiliar ? UNTOUCHED * untouched(target, candidate.profile.of) : 0);
  const possible = ranked
    .filter(({ score }) => score >= MIN_SCORE)
    .filter(
      (each) => isInPlace(target, each) || (!known.has(each) && hasEvidence(each, isFamiliar)),
    )
    .filter((each) => isSameItem(anchor, each))
    .toSorted((one, other) => adjustedScore(other) - adjustedScore(one));
  const at = possible.findIndex((candidate) => !isClaimed(target, rivals, candidate, ranked));
  const [best, next] = [possible[at], possible[at + 1]];
  if (!best) return null;
  const lead = next ? Math.min(1, (adjustedScore(best) - adjustedScore(next)) / CLEAR_LEAD) : 1;
  return {
    index: best.index,
    confidence: best.score * (0.75 + lead / 4),
    second: lead < 1 ? next!.index : undefined,
  };
}
