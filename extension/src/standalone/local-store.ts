// Where the standalone script keeps its drafts: in the page's own storage.

import type { Preferences, SavedDraft } from "../shared/backend.ts";
import { randomId } from "../shared/ids.ts";
import type { Draft, NoteId, PictureId } from "../wire.ts";

const KEY = "annotation-overlay";

export class LocalStore {
  drafts: SavedDraft[] = [];
  preferences: Partial<Preferences> = {};
  pictures: Record<PictureId, string> = {};

  constructor() {
    tryStorage(() => Object.assign(this, JSON.parse(localStorage.getItem(KEY) ?? "{}")));
  }

  saveDraft(url: string, draft: Draft): void {
    const others = this.drafts.filter((saved) => saved.draft.id !== draft.id);
    this.drafts = [...others, { url, draft }].toSorted((a, b) => a.draft.number - b.draft.number);
    this.#write();
  }

  dropDraft(id: NoteId): void {
    this.drafts = this.drafts.filter(({ draft }) => draft.id !== id);
    this.#write();
  }

  savePreferences(preferences: Preferences): void {
    this.preferences = preferences;
    this.#write();
  }

  keepPicture(base64: string): PictureId {
    const id = randomId();
    this.pictures[id] = base64;
    return id;
  }

  picture(id: PictureId): string {
    return this.pictures[id] ?? "";
  }

  #write(): void {
    const used = this.drafts.flatMap(({ draft }) => draft.references);
    const pictures = Object.fromEntries(used.map((id) => [id, this.picture(id)]));
    tryStorage(() => localStorage.setItem(KEY, JSON.stringify({ ...this, pictures })));
  }
}

/** A sandboxed page has no storage, and any storage can be full. Drafts then last until a reload. */
function tryStorage(use: () => void): void {
  try {
    use();
  } catch (error) {
    console.warn("annotation-overlay: drafts will not survive a reload.", error);
  }
}
