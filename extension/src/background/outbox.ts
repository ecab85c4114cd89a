// Stores submissions and actions, in order, until the host acknowledges them.

import type { SavedDraft } from "../shared/backend.ts";
import { failureOf } from "../shared/errors.ts";
import { picturesOf } from "../shared/pictures.ts";
import { Signal } from "../shared/signal.ts";
import { joined } from "../shared/text.ts";
import type { Failure, NoteId, Picture, PictureId } from "../wire.ts";
import { Backoff } from "./backoff.ts";
import { database, originOf, type OutboxItem } from "./database.ts";
import { keptPictures, sweepPictures } from "./drafts.ts";
import { callHost, host } from "./host.ts";

export const outbox = {
  onQueued: new Signal<[origin: string]>(),
  /** With a refusal, notes and edits are drafts again, and an answer is back in its field. */
  onSettled: new Signal<[origin: string, refusal?: string, note?: NoteId]>(),
};

const items = new Map<number, OutboxItem>();
const backoff = new Backoff(deliver);
let delivering = false;

export const outboxLoaded = database.then(async (db) => {
  for await (const { key, value } of db.transaction("outbox").store) items.set(key, value);
});

export function outboxSize(): number {
  return items.size;
}

/** The notes that wait, on all sites or on one. */
export function queuedNotes(origin?: string): SavedDraft[] {
  return [...items.values()]
    .flatMap(notesIn)
    .filter(({ url }) => origin === undefined || originOf(url) === origin);
}

/** Stores an item, and removes its notes from the drafts in the same transaction. */
export async function enqueue(item: OutboxItem, screenshot?: Picture): Promise<void> {
  await outboxLoaded;
  const tx = (await database).transaction(["outbox", "drafts", "pictures"], "readwrite");
  const picture = screenshot && { base64: screenshot.base64, at: Date.now() };
  const [key] = await Promise.all([
    tx.objectStore("outbox").add(item),
    picture && tx.objectStore("pictures").put(picture, screenshot.id),
    ...draftsIn(item).map(({ draft }) => tx.objectStore("drafts").delete(draft.id)),
    tx.done,
  ]);
  items.set(key, item);
  void deliver();
  outbox.onQueued.emit(originIn(item));
}

export async function deliver(): Promise<void> {
  await outboxLoaded;
  if (delivering || host.connection.state !== "connected") return;
  delivering = true;
  try {
    for (const [key, item] of items) await settle(key, item, await send(item));
    backoff.reset();
  } catch {
    backoff.schedule();
  } finally {
    delivering = false;
  }
}

/** Returns the host's refusal, if any. Throws if the item should be retried. */
async function send(item: OutboxItem): Promise<Failure | undefined> {
  const pictures = await keptPictures(picturesIn(item));
  try {
    if (item.method === "submit") {
      await callHost("submit", { submission: { ...item.submission, pictures } });
    } else {
      const { id, note, action } = item;
      const whole = action.kind === "edit" ? { ...action, pictures } : action;
      await callHost("act", { id, note, action: whole });
    }
    return undefined;
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code === "unavailable") throw error;
    return failure;
  }
}

async function settle(key: number, item: OutboxItem, failure?: Failure): Promise<void> {
  const [origin, refusal] = [originIn(item), failure?.message];
  const tx = (await database).transaction(["outbox", "drafts", "answers", "pictures"], "readwrite");
  const steps: Promise<unknown>[] = [tx.done, tx.objectStore("outbox").delete(key)];
  if (refusal === undefined) {
    steps.push(...picturesIn(item).map((id) => tx.objectStore("pictures").delete(id)));
  } else if (item.method === "act" && "text" in item.action && item.action.text) {
    const [answers, { note }, { text }] = [tx.objectStore("answers"), item, item.action];
    steps.push(answers.get(note).then((typed = "") => answers.put(joined(text, typed), note)));
  } else {
    const drafts = tx.objectStore("drafts");
    for (const { url, draft, isEdit } of draftsIn(item)) {
      const hasNote = failure!.code !== "notFound";
      steps.push(drafts.put({ url, draft, isEdit: isEdit && hasNote, origin, refusal }));
    }
  }
  await Promise.all(steps);
  items.delete(key);
  outbox.onSettled.emit(origin, refusal, item.method === "act" ? item.note : undefined);
}

/** Deletes old pictures that no draft or outbox item uses. */
export async function sweep(): Promise<void> {
  await outboxLoaded;
  const drafts = (await (await database).getAll("drafts")).map(({ draft }) => draft);
  await sweepPictures(new Set([...picturesOf(drafts), ...[...items.values()].flatMap(picturesIn)]));
}

function originIn(item: OutboxItem): string {
  return originOf(item.method === "submit" ? item.submission.url : item.url);
}

function notesIn(item: OutboxItem): SavedDraft[] {
  if (item.method !== "submit") return [];
  const { url, notes } = item.submission;
  return notes.map((draft) => ({ url, draft }));
}

function draftsIn(item: OutboxItem): SavedDraft[] {
  if (item.method === "submit" || item.action.kind !== "edit") return notesIn(item);
  return [{ url: item.url, draft: item.action.draft, isEdit: true }];
}

function picturesIn(item: OutboxItem): PictureId[] {
  const screenshot = item.method === "submit" && item.submission.screenshot;
  const ofDrafts = picturesOf(draftsIn(item).map(({ draft }) => draft));
  return screenshot ? [screenshot, ...ofDrafts] : ofDrafts;
}
