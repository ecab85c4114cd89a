// IndexedDB storage, which survives restarts and upgrades. Pages and content scripts cannot open
// it.

import { type DBSchema, openDB } from "idb";
import type { NoteAction, SavedDraft } from "../shared/backend.ts";
import type { ActionId, NoteId, PictureId, Submission } from "../wire.ts";

/** A call that waits for the host's acknowledgement. Its pictures are added as it is sent. */
export type OutboxItem =
  | { method: "submit"; submission: Omit<Submission, "pictures"> }
  | { method: "act"; id: ActionId; note: NoteId; action: NoteAction; url: string };

interface Schema extends DBSchema {
  drafts: { key: NoteId; value: SavedDraft & { origin: string }; indexes: { origin: string } };
  /** Half-typed answers. */
  answers: { key: NoteId; value: string };
  pictures: { key: PictureId; value: { base64: string; at: number }; indexes: { at: number } };
  outbox: { key: number; value: OutboxItem };
  /** The origins on which the user has opened the overlay. */
  origins: { key: string; value: true };
  settings: { key: "preferences" | "reloadedFor"; value: unknown };
}

export const database = openDB<Schema>("annotation-overlay", 1, {
  upgrade(db) {
    db.createObjectStore("drafts", { keyPath: "draft.id" }).createIndex("origin", "origin");
    db.createObjectStore("answers");
    db.createObjectStore("pictures").createIndex("at", "at");
    db.createObjectStore("outbox", { autoIncrement: true });
    db.createObjectStore("origins");
    db.createObjectStore("settings");
  },
});

export function originOf(url: string): string {
  return new URL(url).origin;
}
