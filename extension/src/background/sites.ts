// Keeps every running overlay up to date with its origin's notes, drafts and routing.

import type { SiteState } from "../shared/outside.ts";
import type { Note, NoteId } from "../wire.ts";
import { originOf } from "./database.ts";
import { draftsOf } from "./drafts.ts";
import { callHost, host } from "./host.ts";
import { queuedNotes } from "./outbox.ts";
import { type Page, pages, pagesOf } from "./pages.ts";
import { openedTabs } from "./tabs.ts";

/** Shares what is known here, which is all that there is without the host. */
export function shareState(origin: string, more?: Partial<SiteState>): void {
  const change = { link: host.link, agents: host.agents, queued: queuedNotes(origin), ...more };
  for (const page of pagesOf(origin)) page.overlay.tell("changeSite", change);
}

const refreshes = new Map<string, { done: Promise<void>; started: boolean }>();

/** Refreshes that wait are one, or with many notes they would keep the host from the outbox. */
export function refreshSite(origin: string): Promise<void> {
  const last = refreshes.get(origin);
  if (last && !last.started) return last.done;
  const start = (): Promise<void> => {
    next.started = true;
    return askForSite(origin);
  };
  const next = { done: Promise.resolve(last?.done).then(start, start), started: false };
  refreshes.set(origin, next);
  return next.done;
}

/** Asks the host, and shares its answer together with the outbox, so that no pin blinks. */
async function askForSite(origin: string): Promise<void> {
  const [page] = pagesOf(origin);
  if (!page) return;
  const url = openedTabs.get(page.tabId)?.url ?? origin;
  shareState(origin, await callHost("site", { url }).catch(() => undefined));
}

export function refreshSites(): void {
  for (const origin of new Set([...pages.values()].map((page) => page.origin))) {
    void refreshSite(origin);
  }
}

export function shareNotes(notes: Note[], removed: NoteId[]): void {
  for (const { origin, overlay } of pages.values()) {
    const own = notes.filter((note) => originOf(note.url) === origin);
    if (own.length + removed.length > 0) overlay.tell("changeNotes", own, removed);
  }
}

/** `author` made the change, and knows it already. */
export async function shareDrafts(origin: string, author?: Page): Promise<void> {
  const others = pagesOf(origin).filter((page) => page !== author);
  if (others.length === 0) return;
  const drafts = await draftsOf(origin);
  for (const page of others) page.overlay.tell("setDrafts", drafts);
}

export async function shareOutcome(origin: string, refusal?: string, note?: NoteId): Promise<void> {
  if (refusal !== undefined) {
    shareState(origin);
    await shareDrafts(origin);
    for (const page of pagesOf(origin)) page.overlay.tell("warn", refusal, note);
  }
  await refreshSite(origin);
}
