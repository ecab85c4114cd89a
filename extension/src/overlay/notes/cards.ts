// Opens and closes the panel's cards, and does what the user asks for in them.

import { tweaked } from "../../page/tweaks/index.ts";
import type { Backend, NoteAction } from "../../shared/backend.ts";
import { failureOf } from "../../shared/errors.ts";
import type { Direction } from "../../shared/keys.ts";
import type { PanelAction } from "../../shared/panel.ts";
import { Signal } from "../../shared/signal.ts";
import { counted } from "../../shared/text.ts";
import type { Draft, NoteId } from "../../wire.ts";
import { contains, viewportRect } from "../geometry.ts";
import { relativeOf } from "../hit/relatives.ts";
import type { Tracker } from "../marks/tracker.ts";
import type { Card, State } from "../state.ts";
import { sketchOf } from "../tools/select.ts";
import type { MarkEditor } from "./mark-editor.ts";
import type { Sender } from "./sender.ts";
import { hasContent, type NoteStore, type PageNote } from "./store.ts";

const awaitsUser = ({ status }: PageNote): boolean =>
  status === "resolved" || status === "question" || status === "dismissed";

export class Cards {
  /** Notes that the user has acted on and the host has not yet updated, with their `updatedAt`. */
  #settled = new Map<NoteId, number | undefined>();

  /** Why the host refused the last thing that the user did to a note. */
  refusals = new Map<NoteId, string>();
  readonly onChange = new Signal();

  constructor(
    private state: State,
    private store: NoteStore,
    private tracker: Tracker,
    private editor: MarkEditor,
    private sender: Sender,
    private backend: Pick<Backend, "act" | "callHost" | "exportPicture">,
  ) {}

  get toReview(): PageNote[] {
    return this.store.onPage.filter(
      (pageNote) =>
        awaitsUser(pageNote) && this.#settled.get(pageNote.draft.id) !== pageNote.note!.updatedAt,
    );
  }

  open(card: Card): void {
    if (card.kind !== "note" || card.id !== this.state.openNote) this.leave();
    // In a review, Enter means Accept.
    if (card.kind === "note" && !card.reviewing) this.store.edits.begin(card.id);
    this.state.openCard(card);
  }

  /** Opens a note that may be out of view. */
  visit(id: NoteId, reviewing = false): void {
    const [first] = this.tracker.of(id);
    if (first && !(first.layout && contains(viewportRect(), first.layout.bounds))) {
      const { scrollX: left, scrollY: top } = first.pageNote.draft.viewport;
      if (!first.mark.element) scrollTo({ left, top, behavior: "instant" });
      first.anchor.element?.scrollIntoView({ block: "center", behavior: "instant" });
    }
    if (this.store.draft(id)) this.state.setShown(true);
    this.open({ kind: "note", id, reviewing });
  }

  /** Takes a key that is meant for a card whose frame is still loading. */
  typeAhead({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
    const draft = this.store.draft(this.state.openNote);
    if (!draft || ctrlKey || metaKey) return false;
    const write = (comment: string): void => this.store.put({ ...draft, comment });
    if (key === "Enter" && shiftKey) write(`${draft.comment}\n`);
    else if (key === "Enter") this.confirm();
    else if (key === "Backspace") write(draft.comment.replace(/.$/u, ""));
    else if (/^.$/u.test(key)) write(draft.comment + key);
    else return false;
    return true;
  }

  /** Keeps what was typed in a draft, but cancels an edit. */
  close(): void {
    const draft = this.store.draft(this.state.openNote);
    this.store.edits.cancel();
    this.state.closeCard();
    if (!draft || hasContent(draft) || !this.store.draft(draft.id)) return;
    // An empty label is deleted.
    const labels = draft.marks.filter(({ type }) => type === "text");
    if (labels.length) this.editor.erase(draft, labels);
  }

  /** Closes the card, and sends what is ready: an edit, or with the live switch on, a draft. */
  confirm(): void {
    const id = this.state.openNote;
    const edited = this.store.edits.finish();
    this.close();
    if (edited) this.act(edited.id, { kind: "edit", draft: edited });
    else if (this.state.preferences.live && id && this.store.draft(id)) this.sender.sendLive(id);
  }

  /** Closes the card as the user moves on, confirming it if it has content. */
  leave(): void {
    if (!this.store.edits.isTouched) this.store.edits.suspend();
    const draft = this.store.draft(this.state.openNote);
    if (draft && (hasContent(draft) || draft === this.store.edits.open)) this.confirm();
    else this.close();
  }

  submit(): void {
    const isEdit = Boolean(this.store.edits.open);
    if (this.state.sending) return;
    if (isEdit) this.confirm();
    else this.close();
    if (this.store.drafts.length) void this.sender.submit();
    else if (this.state.preferences.live) this.state.setShown(false);
    else if (!isEdit) this.state.showToast("Mark something first.");
  }

  /** Goes to the next or previous note that awaits the user. */
  step(by: 1 | -1): void {
    const queue = by > 0 ? this.toReview : this.toReview.toReversed();
    const from = this.store.pageNote(this.state.openNote)?.draft.number;
    const next = queue.find(({ draft }) => from && by * (draft.number - from) > 0) ?? queue[0];
    if (next) this.visit(next.draft.id, true);
    else this.leave();
  }

  acceptAll(): void {
    const resolved = this.toReview.filter(({ status }) => status === "resolved");
    if (resolved.length) this.#accept(resolved.map(({ draft }) => draft.id));
    this.step(1);
  }

  #accept(ids: NoteId[]): void {
    for (const id of ids) this.act(id, { kind: "accept" });
    this.state.showToast(`Accepted ${counted(ids.length, "note")}`, () => {
      this.state.clearToast();
      for (const id of ids) this.act(id, { kind: "unaccept" });
    });
  }

  act(id: NoteId, action: NoteAction): void {
    this.#settled.set(id, this.store.pageNote(id)?.note?.updatedAt);
    this.refusals.delete(id);
    this.onChange.emit();
    this.backend.act(id, action).catch((error) => this.refused(id, failureOf(error).message));
  }

  refused(id: NoteId, message: string): void {
    this.#settled.delete(id);
    this.refusals.set(id, message);
    // An open thread shows the reason itself.
    if (this.state.openNote === id) this.onChange.emit();
    else this.state.warn(message);
  }

  handle(action: PanelAction): void {
    const { url, warn } = this.state;
    switch (action.type) {
      case "confirm":
        return this.confirm();
      case "close":
        return this.close();
      case "submit":
        return this.submit();
      case "toggle":
        return this.state.toggleToolbar();
      case "step":
        return this.step(action.by);
      case "acceptAll":
        return this.acceptAll();
      case "act":
        return this.#actFromCard(action.id, action.action);
      case "edit":
        this.open({ kind: "note", id: action.id });
        return this.store.edits.begin(action.id, this.store.pageNote(action.id)?.draft);
      case "open":
        return action.url === url ? this.visit(action.id) : location.assign(action.url);
      case "clear":
        return this.store.discard(this.store.drafts.map(({ id }) => id));
      case "discard":
        return this.store.discard([action.id]);
      case "exportPicture":
        return void this.backend.exportPicture().catch(warn);
      case "openInEditor":
        return void this.backend
          .callHost("openInEditor", { url, source: action.source })
          .catch(warn);
      case "route": {
        const { project, agent } = action;
        const asked = this.backend.callHost("route", {
          url,
          project,
          agent,
          moveMissing: action.moveMissing,
        });
        return void asked.then((site) => this.state.setSite({ ...this.state.site, ...site }), warn);
      }
      default: {
        const draft = this.store.draft(action.id);
        if (draft) this.#edit(draft, action);
      }
    }
  }

  #actFromCard(id: NoteId, action: NoteAction): void {
    const { card } = this.state;
    if (action.kind === "accept") this.#accept([id]);
    else this.act(id, action);
    if (card?.kind !== "note") return;
    if (card.reviewing) this.step(1);
    else if (action.kind === "accept" || action.kind === "delete") this.close();
  }

  #edit(draft: Draft, action: PanelAction): void {
    if (action.type === "change") this.store.put({ ...draft, ...action.change });
    else if (action.type === "recolor") this.editor.recolor(draft, action.color);
    else if (action.type === "alike") this.editor.chooseAlike(draft, action.chosen);
    else if (action.type === "walk") this.#walk(draft, action.to);
    else if (action.type === "tweak") {
      const { mark, anchor } = this.tracker.of(draft.id)[0]!;
      if (!anchor.element) return;
      this.store.checkpoint(draft.id + action.action.property);
      const tweaks = tweaked(anchor.element, mark.tweaks, action.action);
      this.store.put({ ...draft, marks: draft.marks.with(0, { ...mark, tweaks }) });
    }
  }

  #walk(draft: Draft, to: Direction): void {
    const last = this.tracker.of(draft.id).findLast(({ mark }) => mark.type === "select");
    const relative = last?.anchor.element && relativeOf(last.anchor.element, to);
    if (!relative) return;
    relative.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    this.editor.replace(draft, last.mark, sketchOf(relative));
  }
}
