// Keeps every running overlay up to date with its origin's notes, drafts and routing.

import type { Link, SiteState } from "../shared/outside.ts";
import type { Note, NoteId, Route, Site } from "../wire.ts";
import { originOf } from "./database.ts";
import { draftsOf, sortEdits } from "./drafts.ts";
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
/** The project whose notes each page was given. From then on it gets only their changes. */
const given = new WeakMap<Page, { project: Route["project"]; link: Link }>();

/** Refreshes that wait are one, or they would keep the host from the outbox. */
export function refreshSite(origin: string): Promise<void> {
  const last = refreshes.get(origin);
  if (last && !last.started) return last.done;
  const start = (): Promise<void> => {
    next.started = true;
    return askForSite(origin).catch(() => shareState(origin));
  };
  const next = { done: Promise.resolve(last?.done).then(start), started: false };
  refreshes.set(origin, next);
  return next.done;
}

/** Asks the host, and shares its answer together with the outbox, so that no pin blinks. */
async function askForSite(origin: string): Promise<void> {
  const [all, { link }] = [pagesOf(origin), host];
  if (!all[0]) return;
  const url = openedTabs.get(all[0].tabId)?.url ?? origin;
  if (all.every((page) => given.get(page)?.link === link)) {
    const route = await callHost("routing", { url });
    const isSame = all.every(
      (page) => given.has(page) && given.get(page)!.project === route.project,
    );
    if (isSame) return shareState(origin, { route });
  }
  shareSite(origin, await callHost("site", { url }));
}

export function shareSite(origin: string, site: Site): void {
  for (const page of pagesOf(origin))
    given.set(page, { project: site.route.project, link: host.link });
  shareState(origin, site);
  void keepEdits(origin, (id) => site.notes.some((note) => note.id === id));
}

async function keepEdits(origin: string, isThere: Parameters<typeof sortEdits>[1]): Promise<void> {
  if (await sortEdits(origin, isThere)) await shareDrafts(origin);
}

export function refreshSites(): void {
  for (const origin of new Set([...pages.values()].map((page) => page.origin))) {
    void refreshSite(origin);
  }
}

export function shareNotes(notes: Note[], removed: NoteId[]): void {
  const accepted = notes.filter(({ status }) => status === "accepted");
  const gone = new Set([...removed, ...accepted.map(({ id }) => id)]);
  for (const { origin, overlay } of pages.values()) {
    const own = notes.filter((note) => originOf(note.url) === origin);
    if (own.length + removed.length > 0) overlay.tell("changeNotes", own, removed);
    if (gone.size > 0) void keepEdits(origin, (id) => (gone.has(id) ? false : undefined));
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
    for (const page of pagesOf(origin)) {
      page.overlay.tell("warn", refusal, note);
      // Its pins may be out of date, as after a note has expired.
      given.delete(page);
    }
  }
  await refreshSite(origin);
}
