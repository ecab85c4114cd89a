// What an outbox item holds.

import type { SavedDraft } from "../shared/backend.ts";
import { picturesOf } from "../shared/pictures.ts";
import type { NoteId, PictureId } from "../wire.ts";
import { originOf, type OutboxItem } from "./database.ts";

export function originIn(item: OutboxItem): string {
  return originOf(item.method === "submit" ? item.submission.url : item.url);
}

/** The notes that it submits or acts on. */
export function idsIn(item: OutboxItem): NoteId[] {
  return item.method === "act" ? [item.note] : item.submission.notes.map(({ id }) => id);
}

/** The notes that it submits. */
export function notesIn(item: OutboxItem): SavedDraft[] {
  if (item.method !== "submit") return [];
  const { url, title, notes } = item.submission;
  return notes.map((draft) => ({ url, title, draft }));
}

/** The notes that it submits, or its edit. */
export function draftsIn(item: OutboxItem): SavedDraft[] {
  if (item.method === "submit" || item.action.kind !== "edit") return notesIn(item);
  return [{ url: item.url, draft: item.action.draft, isEdit: true }];
}

export function picturesIn(item: OutboxItem): PictureId[] {
  const screenshot = item.method === "submit" && item.submission.screenshot;
  const ofDrafts = picturesOf(draftsIn(item).map(({ draft }) => draft));
  return screenshot ? [screenshot, ...ofDrafts] : ofDrafts;
}
