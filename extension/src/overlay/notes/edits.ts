// Edits of notes that were sent. One that a reload cut short is kept until its note is opened again.

import type { Outside, SavedDraft } from "../../shared/outside.ts";
import type { Draft, NoteId } from "../../wire.ts";
import type { State } from "../state.ts";

export class Edits {
  /** The note as the person is editing it. */
  open: Draft | undefined;
  /** Those that differ from their note. */
  #kept = new Map<NoteId, SavedDraft>();

  constructor(
    private readonly state: State,
    private readonly outside: Outside,
  ) {}

  load(saved: SavedDraft[]): void {
    const own = this.open && this.#kept.get(this.open.id);
    this.#kept = new Map([...saved, ...(own ? [own] : [])].map((one) => [one.draft.id, one]));
  }

  kept(id: NoteId): SavedDraft | undefined {
    return this.#kept.get(id);
  }

  begin(note: Draft | undefined): void {
    this.open ??= note;
  }

  resume(id: NoteId): void {
    this.open ??= this.kept(id)?.draft;
  }

  change(draft: Draft): void {
    const saved = { url: this.state.url, draft, isEdit: true };
    this.open = draft;
    this.#kept.set(draft.id, saved);
    this.outside.saveDraft(saved);
  }

  /** Gives the edit, if it changed anything. The outbox takes it from the drafts. */
  finish(): Draft | undefined {
    const { open } = this;
    this.open = undefined;
    return open && this.#kept.delete(open.id) ? open : undefined;
  }

  cancel(): void {
    const edited = this.finish();
    if (edited) this.outside.dropDraft(edited.id);
  }
}
