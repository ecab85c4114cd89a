// When a check that could not be made is worth another try.

import type { Note, NoteId } from "../wire.ts";
import { epochOf, latest } from "./activity.ts";
import { errorOverlay } from "./broken.ts";

/** Long after a fix, the page shows other work too. */
const MAX_AGE_MS = 3 * 24 * 3600_000;
/** An agent that resolves notes on the page that is open checks them itself, within this time. */
export const AGENTS_TURN_MS = 12_000;

/** Whether its proof says nothing of the fix, and not only because its element is hidden. */
export function lacksVerdict({ status, proof, thread }: Note): boolean {
  const resolvedAt = thread.findLast(({ kind }) => kind === "resolved")?.at ?? 0;
  const isJustResolved = status === "resolved" && Date.now() - resolvedAt < MAX_AGE_MS;
  return (
    proof?.verdict === "broken" || (isJustResolved && (proof?.verdict ?? "notShown") === "notShown")
  );
}

export class Retries {
  /** How the page stood at each note's last try. */
  #states = new Map<NoteId, string>();

  /** Whether something that matters has changed since the last time that this said so. */
  isDue({ id, proof, updatedAt }: Note, isElementShown: boolean): boolean {
    const hasOverlay = errorOverlay() !== undefined;
    const state = [proof?.at, updatedAt, latest.code, isElementShown, hasOverlay].join();
    const last = this.#states.get(id);
    this.#states.set(id, state);
    if (hasOverlay || last === state) return false;
    if (proof?.verdict !== "broken" || last?.startsWith(`${proof.at},`)) return true;
    // This is the first look since the page was found broken.
    return epochOf(Math.max(latest.code, latest.content)) > proof.at;
  }
}
