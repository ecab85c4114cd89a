// Picks the marked element out of a page's descriptions, or says that it is gone.

import { djb2 } from "../hash.ts";
import type { Anchor, Description } from "./description.ts";
import { type Agreement, agreement, likeness, Profile, scoreOf } from "./likeness.ts";
import { Phrase } from "./similarity.ts";

export interface Match {
  /** Among the candidates. */
  index: number;
  /** From 0 to 1. */
  confidence: number;
}

/** Candidates compared in full. The rest are ruled out at a glance. */
const FINALISTS = 200;
/** Rivals kept in full. Each adds about 400 bytes to a note. */
const RIVALS = 5;
const PRINT_LENGTH = 4;
/** A redesign leaves about this much of an element. Below it lies chance. */
const LEAST_SCORE = 0.3;
/** A lead of this much over the next best leaves no doubt. */
const CLEAR_LEAD = 0.1;

interface Scored {
  index: number;
  profile: Profile;
  found: Agreement;
  score: number;
}

/** The indices of the candidates that have most in common with the target, by cheap tests. */
function finalists(target: Description, candidates: Description[]): number[] {
  const indices = candidates.map((_, index) => index);
  if (candidates.length <= FINALISTS) return indices;
  const anyWordOf = (text?: string): RegExp =>
    new RegExp([...new Phrase(text).words].slice(0, 6).join("|") || "$^", "i");
  const words = anyWordOf(target.text ?? target.label);
  const exact = (["testId", "id", "name", "href", "label", "text", "item", "path"] as const).filter(
    (key) => target[key],
  );
  const [x, y] = target.box;
  const glances = Float32Array.from(candidates, (other) => {
    const says = other.text ?? other.label;
    let glance = 1 / (1 + (Math.abs(other.box[0] - x) + Math.abs(other.box[1] - y)) / 300);
    if (other.tag === target.tag) glance += 0.3;
    if (says && words.test(says)) glance += 0.6;
    for (const key of exact) if (other[key] === target[key]) glance += 1;
    return glance;
  });
  const least = glances.toSorted().at(-FINALISTS)!;
  return indices.filter((index) => glances[index]! >= least);
}

function rank(target: Profile, candidates: Description[]): Scored[] {
  const scored = finalists(target.of, candidates).map((index) => {
    const profile = new Profile(candidates[index]!);
    const found = agreement(target, profile);
    return { index, profile, found, score: scoreOf(found) };
  });
  return scored.toSorted((one, other) => other.score - one.score);
}

/** What an element says and which item it belongs to. Restyling and moving leave it as it is. */
export function fingerprint({ text, label, href, name, item }: Description): string {
  const hash = djb2([text, label, href, name, item].join("|"));
  return hash.toString(36).padStart(PRINT_LENGTH, "0").slice(-PRINT_LENGTH);
}

/** Records the target with what could be mistaken for it. `others` must not hold the target. */
export function anchorAmong(target: Description, others: Description[], keys?: string[]): Anchor {
  const ranked = rank(new Profile(target), others).map(({ profile }) => profile.of);
  const prints = new Set(ranked.map(fingerprint));
  prints.delete(fingerprint(target));
  // Its parent is left holding its place when it is deleted, however unlike it that is now.
  const parent = ranked.find(({ path }) => path === target.path.replace(/\/[^/]*$/, ""));
  const rivals = new Set([...ranked.slice(0, RIVALS), parent ?? []].flat());
  return { target, rivals: [...rivals], others: [...prints].join(" "), keys };
}

/** Being of the same kind is not enough: it must say the same, or stand in the same place. */
function hasEvidence({ found }: Scored): boolean {
  const { testId = 0, id = 0, name = 0, href = 0, label = 0, text = 0, topic = 0 } = found;
  const { neighbours = 0, item = 0, path = 0, place = 0 } = found;
  return (
    Math.max(testId, id, name, href, label, text, topic) >= 0.5 ||
    Math.max(neighbours, item) >= 0.4 ||
    Math.max(path, place) >= 0.8
  );
}

/** Rows are interchangeable but for their data, so a row must show that it is the same item. */
function isSameRow({ keys, target }: Anchor, { profile, found }: Scored): boolean {
  if (!keys) return true;
  const kept = keys.filter((key) => profile.item.words.has(key) || profile.text.words.has(key));
  return (
    kept.length * 3 >= Math.max(1, keys.length) ||
    (found.item ?? found.text ?? 0) === 1 ||
    profile.of.flanks === target.flanks ||
    (!profile.of.flanks && found.text === 1)
  );
}

/** Whether a rival explains this candidate better than the target does, and has no better match. */
function isClaimed(rivals: Profile[], candidate: Scored, all: Scored[]): boolean {
  return rivals.some((rival) => {
    const claim = likeness(rival, candidate.profile);
    return claim > candidate.score && all.every(({ profile }) => likeness(rival, profile) <= claim);
  });
}

export function match(anchor: Anchor, candidates: Description[]): Match | null {
  const ranked = rank(new Profile(anchor.target), candidates);
  const rivals = (anchor.rivals ?? []).map((rival) => new Profile(rival));
  const others = new Set(anchor.others?.split(" "));
  const possible = ranked.filter(
    (candidate) =>
      candidate.score >= LEAST_SCORE &&
      !others.has(fingerprint(candidate.profile.of)) &&
      hasEvidence(candidate) &&
      isSameRow(anchor, candidate),
  );
  const at = possible.findIndex((candidate) => !isClaimed(rivals, candidate, ranked));
  const best = possible[at];
  if (!best) return null;
  const lead = Math.min(1, (best.score - (possible[at + 1]?.score ?? 0)) / CLEAR_LEAD);
  return { index: best.index, confidence: best.score * (0.75 + lead / 4) };
}
