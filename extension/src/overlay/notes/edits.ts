// Edits of sent notes. An edit interrupted by a reload resumes when its note is opened.

import type { Backend, SavedDraft } from "../../shared/backend.ts";
import type { Draft, NoteId } from "../../wire.ts";
import type { State } from "../state.ts";

export type DraftStorage = Pick<Backend, "saveDraft" | "dropDraft">;

export class Edits {
  /** The note as the user is editing it. */
  open: Draft | undefined;
  /** Whether they have changed it since it was opened in this tab. */
  isTouched = false;
  /** The saved edits, which differ from their notes. */
  #kept = new Map<NoteId, SavedDraft>();
  /** Changes that are still on their way to the store. */
  #unsaved = 0;

  constructor(
    private state: State,
    private backend: DraftStorage,
  ) {}

  load(saved: SavedDraft[]): void {
    const own = this.open && this.kept(this.open.id);
    this.#kept = new Map(saved.map((one) => [one.draft.id, one]));
    if (own && this.#unsaved > 0) this.#kept.set(own.draft.id, own);
    // Another tab has continued the edit.
    else if (own && own.draft.comment !== this.kept(own.draft.id)?.draft.comment) this.suspend();
  }

  kept(id: NoteId): SavedDraft | undefined {
    return this.#kept.get(id);
  }

  /** Resumes the note's unfinished edit, or starts one from `note`. */
  begin(id: NoteId, note?: Draft): void {
    this.open ??= this.kept(id)?.draft ?? note;
  }

  change(draft: Draft): void {
    const { url } = this.state.site.notes.find(({ id }) => id === draft.id) ?? this.state;
    const saved = { url, draft, isEdit: true };
    [this.open, this.isTouched] = [draft, true];
    this.#kept.set(draft.id, saved);
    this.#unsaved++;
    void Promise.resolve(this.backend.saveDraft(saved)).then(() => this.#unsaved--);
  }

  suspend(): void {
    [this.open, this.isTouched] = [undefined, false];
  }

  /** Returns the edit, if it changed anything. The outbox removes it from the drafts. */
  finish(): Draft | undefined {
    const { open } = this;
    this.suspend();
    return open && this.#kept.delete(open.id) ? open : undefined;
  }

  cancel(): void {
    const edited = this.finish();
    if (edited) this.backend.dropDraft(edited.id);
  }
}
