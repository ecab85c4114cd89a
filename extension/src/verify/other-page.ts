// Checks a page for the side effects of a fix that was asked for on another page.

import type { RequestContext } from "../shared/backend.ts";
import type { NoteId, Surveyed } from "../wire.ts";
import { crash, errorOverlay, failedUpdate } from "./broken.ts";
import { settle } from "./settle.ts";
import { takeBaseline } from "./survey/baseline.ts";
import { countElements } from "./survey/record.ts";
import { comparePage, isComparable, isMostlyGone, sideEffectsOf } from "./survey/side-effects.ts";
import type { Baseline } from "./survey/types.ts";

/** A page with this share of its old elements has rendered. */
const RENDERED = 0.8;

const untilRendered = (elementCount: number, { deadline }: RequestContext): Promise<boolean> =>
  settle(deadline, () => countElements() >= RENDERED * elementCount);

/** The page's baseline as JSON, unless it does not render as fully as it did. */
export async function recordPage(
  elementCount: number,
  context: RequestContext,
): Promise<string | null> {
  await untilRendered(elementCount, context);
  if (errorOverlay() || countElements() < elementCount / 2) return null;
  return JSON.stringify((await takeBaseline(context.url, [])).baseline);
}

export async function surveyPage(note: NoteId, context: RequestContext): Promise<Surveyed> {
  const tabUrl = context.url;
  context.watchProblems();
  const stored = await context.baselines.of(note);
  const baseline: Baseline | undefined = stored && JSON.parse(stored.json);
  if (baseline?.url !== tabUrl || !isComparable(baseline)) return { tabUrl };
  await untilRendered(baseline.elementCount, context);
  const failure = errorOverlay() ?? (await failedUpdate(context.deadline));
  if (failure) return { tabUrl, breakage: failure };
  const page = await comparePage(baseline, [], []);
  if (isMostlyGone(page)) return { tabUrl, breakage: crash(true, []) };
  return { tabUrl, sideEffects: await sideEffectsOf(page, context) };
}
