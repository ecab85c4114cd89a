// Edits of notes that were sent. One that a reload cut short is kept until its note is opened again.

import type { Backend, SavedDraft } from "../../shared/backend.ts";
import type { Draft, NoteId } from "../../wire.ts";
import type { State } from "../state.ts";

export type DraftStorage = Pick<Backend, "saveDraft" | "dropDraft">;

export class Edits {
  /** The note as the person is editing it. */
  open: Draft | undefined;
  /** Whether they have changed it since it was opened in this tab. */
  isTouched = false;
  /** Those that differ from their note. */
  #kept = new Map<NoteId, SavedDraft>();
  /** Changes that are still on their way to the store. */
  #unsaved = 0;

  constructor(
    private readonly state: State,
    private readonly backend: DraftStorage,
  ) {}

  load(saved: SavedDraft[]): void {
    const own = this.open && this.kept(this.open.id);
    this.#kept = new Map(saved.map((one) => [one.draft.id, one]));
    if (own && this.#unsaved > 0) this.#kept.set(own.draft.id, own);
    // Another tab has gone on with it.
    else if (own && own.draft.comment !== this.kept(own.draft.id)?.draft.comment) this.suspend();
  }

  kept(id: NoteId): SavedDraft | undefined {
    return this.#kept.get(id);
  }

  /** Goes on with the note's unfinished edit, or else starts one from `note`. */
  begin(id: NoteId, note?: Draft): void {
    this.open ??= this.kept(id)?.draft ?? note;
  }

  change(draft: Draft): void {
    const saved = { url: this.state.url, draft, isEdit: true };
    [this.open, this.isTouched] = [draft, true];
    this.#kept.set(draft.id, saved);
    this.#unsaved++;
    void Promise.resolve(this.backend.saveDraft(saved)).then(() => this.#unsaved--);
  }

  suspend(): void {
    [this.open, this.isTouched] = [undefined, false];
  }

  /** Gives the edit, if it changed anything. The outbox takes it from the drafts. */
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
