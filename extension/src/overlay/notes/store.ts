// The site's drafts, with undo, and this page's sent notes. Drafts are immutable, so an undo step
// is just the earlier list.

import type { SavedDraft } from "../../shared/backend.ts";
import { type DisplayStatus, displayStatusOf } from "../../shared/display-status.ts";
import { Signal } from "../../shared/signal.ts";
import type { Draft, Mark, Note, NoteId } from "../../wire.ts";
import { markKey } from "../marks/key.ts";
import type { State } from "../state.ts";
import { type DraftStorage, Edits } from "./edits.ts";

/** A draft, queued or sent note of this page. */
export interface PageNote {
  draft: Draft;
  status: "draft" | "queued" | DisplayStatus;
  /** Whether it is a draft, or a sent note that is being edited. */
  editable: boolean;
  /** Whether an edit of it waits to be finished. */
  isUnfinished?: boolean;
  note?: Note;
  refusal?: string;
}

export function hasContent({ comment, marks, references }: Draft): boolean {
  return Boolean(comment.trim() || references.length || marks.some((mark) => mark.tweaks.length));
}

export class NoteStore {
  /** The drafts of all the site's pages. */
  saved: SavedDraft[] = [];
  readonly edits: Edits;
  readonly onChange = new Signal();
  /** Drafts that are being sent. A change to one now would be lost, so none is allowed. */
  #locked = new Set<NoteId>();
  #past: Draft[][] = [];
  #future: Draft[][] = [];
  #lastGesture: string | undefined;
  /** The highest number sent from this tab, by page. The host's count lags behind. */
  #sentNumbers = new Map<string, number>();

  constructor(
    private state: State,
    private backend: DraftStorage,
  ) {
    this.edits = new Edits(state, backend);
    state.on(["url"], () => this.#forgetHistory());
  }

  get drafts(): Draft[] {
    return this.saved
      .filter(({ url, draft }) => url === this.state.url && !this.#locked.has(draft.id))
      .map(({ draft }) => draft);
  }

  get onPage(): PageNote[] {
    const { url, site } = this.state;
    const here = <T extends { url: string }>(all: T[]): T[] => all.filter((one) => one.url === url);
    const onPage = [
      ...here(this.saved).map((saved): PageNote => ({
        ...saved,
        status: "draft",
        editable: !this.#locked.has(saved.draft.id),
      })),
      ...here(site.queued).map(({ draft }): PageNote => ({
        draft,
        status: "queued",
        editable: false,
      })),
      ...here(site.notes).map((note): PageNote => {
        const editable = this.edits.open?.id === note.id;
        const [draft, kept] = [editable ? this.edits.open! : note, this.edits.kept(note.id)];
        const isUnfinished = Boolean(kept) && !editable;
        return {
          draft,
          note,
          status: displayStatusOf(note),
          editable,
          isUnfinished,
          refusal: kept?.refusal,
        };
      }),
    ];
    // For a moment a note is in two of these. The later one counts.
    const byId = new Map(onPage.map((pageNote) => [pageNote.draft.id, pageNote]));
    return [...byId.values()].toSorted((a, b) => a.draft.number - b.draft.number);
  }

  pageNote(id: NoteId | undefined): PageNote | undefined {
    return id ? this.onPage.find(({ draft }) => draft.id === id) : undefined;
  }

  draft(id: NoteId | undefined): Draft | undefined {
    return [this.edits.open, ...this.drafts].find((draft) => draft && draft.id === id);
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  nextNumber(): number {
    const { url, site } = this.state;
    const used = [
      site.numbers.find((page) => page.url === url)?.lastNumber ?? 0,
      this.#sentNumbers.get(url) ?? 0,
      ...this.onPage.map(({ draft }) => draft.number),
    ];
    return Math.max(...used) + 1;
  }

  load(saved: SavedDraft[]): void {
    const ids = (): string =>
      this.drafts
        .map(({ id }) => id)
        .toSorted()
        .join();
    const before = ids();
    this.saved = saved.filter(({ isEdit }) => !isEdit);
    this.edits.load(saved.filter(({ isEdit }) => isEdit));
    // Undo must not bring back what another tab has sent, or remove what it has made.
    if (ids() !== before) this.#forgetHistory();
    this.onChange.emit();
  }

  /** Begins a step of undo. Changes in a row that name the same `gesture` are one step. */
  checkpoint(gesture?: string): void {
    if (this.edits.open || (gesture && gesture === this.#lastGesture)) return;
    this.#lastGesture = gesture;
    // The undo key now applies to this change, and no longer to an accept.
    if (this.state.toast?.undo) this.state.clearToast();
    this.#past.push(this.drafts);
    this.#future = [];
  }

  put(draft: Draft): void {
    if (draft.id === this.edits.open?.id) this.edits.change(draft);
    else this.#save(this.state.url, draft);
    this.onChange.emit();
  }

  discard(ids: NoteId[]): void {
    this.checkpoint();
    this.#remove(ids);
  }

  #remove(ids: NoteId[]): void {
    this.saved = this.saved.filter(({ draft }) => !ids.includes(draft.id));
    for (const id of ids) this.backend.dropDraft(id);
    this.onChange.emit();
  }

  /** Locks drafts for sending and clears their refusals. Returns a function that unlocks them. */
  lock(ids: NoteId[]): () => void {
    for (const id of ids) this.#locked.add(id);
    this.#forgetHistory();
    this.onChange.emit();
    this.saved = this.saved.map((saved) =>
      ids.includes(saved.draft.id) ? { ...saved, refusal: undefined } : saved,
    );
    return () => {
      for (const id of ids) this.#locked.delete(id);
      this.onChange.emit();
    };
  }

  /** Removes drafts that are now in the outbox. */
  markSent(url: string, sent: Draft[]): void {
    const isKept = ({ id }: Draft): boolean => !sent.some((draft) => draft.id === id);
    const numbers = sent.map(({ number }) => number);
    this.#sentNumbers.set(url, Math.max(this.#sentNumbers.get(url) ?? 0, ...numbers));
    this.saved = this.saved.filter(({ draft, refusal }) => isKept(draft) || refusal);
    this.#forgetHistory();
    this.onChange.emit();
  }

  /** Adds late data, such as a crop, to a mark in the drafts and in the undo history. */
  amend(id: NoteId, mark: Mark, change: (mark: Mark) => Mark): void {
    const amended = (draft: Draft): Draft => {
      if (draft.id !== id) return draft;
      const marks = draft.marks.map((one) => (markKey(one) === markKey(mark) ? change(one) : one));
      return { ...draft, marks };
    };
    this.#past = this.#past.map((drafts) => drafts.map(amended));
    this.#future = this.#future.map((drafts) => drafts.map(amended));
    if (this.edits.open?.id === id) this.edits.change(amended(this.edits.open));
    const saved = this.saved.find(({ draft }) => draft.id === id);
    if (saved) this.#save(saved.url, amended(saved.draft));
    this.onChange.emit();
  }

  undo(): void {
    this.#restore(this.#past, this.#future);
  }

  redo(): void {
    this.#restore(this.#future, this.#past);
  }

  #restore(from: Draft[][], to: Draft[][]): void {
    const then = from.pop();
    if (!then) return;
    const now = this.drafts;
    to.push(now);
    this.#lastGesture = undefined;
    this.#remove(now.map(({ id }) => id).filter((id) => !then.some((draft) => draft.id === id)));
    for (const draft of then) {
      // Undo restores marks only, and keeps text typed since.
      const kept = this.draft(draft.id);
      if (kept?.marks !== draft.marks) this.put({ ...(kept ?? draft), marks: draft.marks });
    }
  }

  #save(url: string, draft: Draft): void {
    this.saved = [
      ...this.saved.filter((saved) => saved.draft.id !== draft.id),
      { url, draft },
    ].toSorted((a, b) => a.draft.number - b.draft.number);
    this.backend.saveDraft({ url, draft });
  }

  #forgetHistory(): void {
    this.#past = [];
    this.#future = [];
    this.#lastGesture = undefined;
  }
}
