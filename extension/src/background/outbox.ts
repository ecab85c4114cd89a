// What the person has sent stays here, on disk and in order, until the host has it on disk too.

import type { SavedDraft } from "../shared/outside.ts";
import { picturesOf } from "../shared/pictures.ts";
import { failureOf } from "../shared/refusal.ts";
import { Signal } from "../shared/signal.ts";
import { joined } from "../shared/words.ts";
import type { Failure, NoteId, Picture, PictureId } from "../wire.ts";
import { Backoff } from "./backoff.ts";
import { database, type Letter, originOf } from "./database.ts";
import { keptPictures, sweepPictures } from "./drafts.ts";
import { callHost, host } from "./host.ts";

export const outbox = {
  onQueued: new Signal<[origin: string]>(),
  /** With a refusal, notes and edits are drafts again, and an answer is back in its field. */
  onSettled: new Signal<[origin: string, refusal?: string, note?: NoteId]>(),
};

/** The stored letters, by key. */
const letters = new Map<number, Letter>();
const backoff = new Backoff(deliver);
let delivering = false;

export const outboxLoaded = database.then(async (db) => {
  for await (const { key, value } of db.transaction("outbox").store) letters.set(key, value);
});

export function outboxSize(): number {
  return letters.size;
}

/** The notes that wait, on all sites or on one. */
export function queuedNotes(origin?: string): SavedDraft[] {
  return [...letters.values()]
    .flatMap(notesIn)
    .filter(({ url }) => origin === undefined || originOf(url) === origin);
}

/** Stores a letter, and in the same transaction takes its notes from the drafts. */
export async function post(letter: Letter, screenshot?: Picture): Promise<void> {
  await outboxLoaded;
  const tx = (await database).transaction(["outbox", "drafts", "pictures"], "readwrite");
  const picture = screenshot && { base64: screenshot.base64, at: Date.now() };
  const [key] = await Promise.all([
    tx.objectStore("outbox").add(letter),
    picture && tx.objectStore("pictures").put(picture, screenshot.id),
    ...draftsIn(letter).map(({ draft }) => tx.objectStore("drafts").delete(draft.id)),
    tx.done,
  ]);
  letters.set(key, letter);
  void deliver();
  outbox.onQueued.emit(originIn(letter));
}

export async function deliver(): Promise<void> {
  await outboxLoaded;
  if (delivering || host.link.state !== "connected") return;
  delivering = true;
  try {
    for (const [key, letter] of letters) await settle(key, letter, await send(letter));
    backoff.reset();
  } catch {
    backoff.schedule();
  } finally {
    delivering = false;
  }
}

/** Gives the host's refusal, if any. Throws when it is worth sending again. */
async function send(letter: Letter): Promise<Failure | undefined> {
  const pictures = await keptPictures(picturesIn(letter));
  try {
    if (letter.method === "submit") {
      await callHost("submit", { submission: { ...letter.submission, pictures } });
    } else {
      const { id, note, action } = letter;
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

async function settle(key: number, letter: Letter, failure?: Failure): Promise<void> {
  const [origin, refusal] = [originIn(letter), failure?.message];
  const tx = (await database).transaction(["outbox", "drafts", "answers", "pictures"], "readwrite");
  const steps: Promise<unknown>[] = [tx.done, tx.objectStore("outbox").delete(key)];
  if (refusal === undefined) {
    steps.push(...picturesIn(letter).map((id) => tx.objectStore("pictures").delete(id)));
  } else if (letter.method === "act" && "text" in letter.action && letter.action.text) {
    const [answers, { note }, { text }] = [tx.objectStore("answers"), letter, letter.action];
    steps.push(answers.get(note).then((typed = "") => answers.put(joined(text, typed), note)));
  } else {
    const drafts = tx.objectStore("drafts");
    for (const { url, draft, isEdit } of draftsIn(letter)) {
      const hasNote = failure!.code !== "notFound";
      steps.push(drafts.put({ url, draft, isEdit: isEdit && hasNote, origin, refusal }));
    }
  }
  await Promise.all(steps);
  letters.delete(key);
  outbox.onSettled.emit(origin, refusal, letter.method === "act" ? letter.note : undefined);
}

/** Deletes the old pictures that no draft and no letter uses. */
export async function sweep(): Promise<void> {
  await outboxLoaded;
  const drafts = (await (await database).getAll("drafts")).map(({ draft }) => draft);
  await sweepPictures(
    new Set([...picturesOf(drafts), ...[...letters.values()].flatMap(picturesIn)]),
  );
}

function originIn(letter: Letter): string {
  return originOf(letter.method === "submit" ? letter.submission.url : letter.url);
}

function notesIn(letter: Letter): SavedDraft[] {
  if (letter.method !== "submit") return [];
  const { url, notes } = letter.submission;
  return notes.map((draft) => ({ url, draft }));
}

function draftsIn(letter: Letter): SavedDraft[] {
  if (letter.method === "submit" || letter.action.kind !== "edit") return notesIn(letter);
  return [{ url: letter.url, draft: letter.action.draft, isEdit: true }];
}

function picturesIn(letter: Letter): PictureId[] {
  const screenshot = letter.method === "submit" && letter.submission.screenshot;
  const ofDrafts = picturesOf(draftsIn(letter).map(({ draft }) => draft));
  return screenshot ? [screenshot, ...ofDrafts] : ofDrafts;
}
