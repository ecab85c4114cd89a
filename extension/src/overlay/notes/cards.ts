// Opens and closes the panel's cards, and does what the person asks for in them.

import { tweaked } from "../../page/tweaks/index.ts";
import type { Direction } from "../../shared/keys.ts";
import type { NoteAction } from "../../shared/outside.ts";
import type { PanelAction } from "../../shared/panel.ts";
import { failureOf } from "../../shared/refusal.ts";
import type { Draft, NoteId } from "../../wire.ts";
import { contains, viewportRect } from "../geometry.ts";
import { relativeOf } from "../hit/relatives.ts";
import type { Parts } from "../parts.ts";
import type { Card } from "../state.ts";
import { sketchOf } from "../tools/select.ts";
import type { Marker } from "./marker.ts";
import { type Entry, hasWords } from "./notebook.ts";
import type { Sender } from "./sender.ts";

/** Whether it is the person's turn. */
const awaitsPerson = ({ stage }: Entry): boolean =>
  stage === "resolved" || stage === "question" || stage === "dismissed";

export class Cards {
  /** Notes that the person has just settled, of which the host's word is still to come. */
  #settled = new Map<NoteId, number | undefined>();

  /** Why the host refused the last thing that the person did to a note. */
  refusals = new Map<NoteId, string>();

  constructor(
    private readonly parts: Parts,
    private readonly marker: Marker,
    private readonly sender: Sender,
  ) {}

  get toReview(): Entry[] {
    return this.parts.notebook.entries.filter(
      (entry) => awaitsPerson(entry) && this.#settled.get(entry.draft.id) !== entry.note!.updatedAt,
    );
  }

  open(card: Card): void {
    const { state, notebook } = this.parts;
    if (card.kind !== "note" || card.id !== state.openNote) this.leave();
    // In a review, Enter means Accept.
    if (card.kind === "note" && !card.reviewing) notebook.edits.begin(card.id);
    state.set({ card, help: false, current: card.kind === "note" ? card.id : state.current });
  }

  /** Opens a note that may be out of view. */
  visit(id: NoteId, reviewing = false): void {
    const { state, notebook, tracker } = this.parts;
    const [first] = tracker.of(id);
    if (first && !(first.spot && contains(viewportRect(), first.spot.bounds))) {
      const { scrollX: left, scrollY: top } = first.entry.draft.viewport;
      if (!first.mark.element) scrollTo({ left, top, behavior: "instant" });
      first.anchor.element?.scrollIntoView({ block: "center", behavior: "instant" });
    }
    if (notebook.draft(id)) state.set({ shown: true });
    this.open({ kind: "note", id, reviewing });
  }

  /** Takes a key that is meant for a card whose frame is still loading. */
  typeAhead({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
    const { state, notebook } = this.parts;
    const draft = notebook.draft(state.openNote);
    if (!draft || ctrlKey || metaKey) return false;
    if (key === "Enter" && shiftKey) notebook.put({ ...draft, comment: `${draft.comment}\n` });
    else if (key === "Enter") this.confirm();
    else if (key === "Backspace")
      notebook.put({ ...draft, comment: draft.comment.replace(/.$/u, "") });
    else if (/^.$/u.test(key)) notebook.put({ ...draft, comment: draft.comment + key });
    else return false;
    return true;
  }

  /** What was typed stays in a draft, but an edit is given up. */
  close(): void {
    const { state, notebook } = this.parts;
    const draft = notebook.draft(state.openNote);
    notebook.edits.cancel();
    state.set({ card: undefined });
    if (!draft || hasWords(draft) || !notebook.draft(draft.id)) return;
    // A label is nothing without its words.
    const labels = draft.marks.filter(({ type }) => type === "text");
    if (labels.length) this.marker.erase(draft, labels);
  }

  /** Closes the card, and sends what is ready: an edit, or with the live switch on, a draft. */
  confirm(): void {
    const { state, notebook } = this.parts;
    const id = state.openNote;
    const edited = notebook.edits.finish();
    this.close();
    if (edited) this.act(edited.id, { kind: "edit", draft: edited });
    else if (state.live && id && notebook.draft(id)) this.sender.sendLive(id);
  }

  /** The person has gone on to something else. */
  leave(): void {
    const { state, notebook } = this.parts;
    if (!notebook.edits.isTouched) notebook.edits.putAside();
    const draft = notebook.draft(state.openNote);
    if (draft && (hasWords(draft) || draft === notebook.edits.open)) this.confirm();
    else this.close();
  }

  submit(): void {
    const { state, notebook } = this.parts;
    const isEdit = Boolean(notebook.edits.open);
    if (state.sending) return;
    if (isEdit) this.confirm();
    else this.close();
    if (notebook.drafts.length) void this.sender.submit();
    else if (state.live) state.set({ shown: false });
    else if (!isEdit) state.set({ toast: { text: "Mark something first." } });
  }

  /** Goes to the next or previous note that awaits the person. */
  step(by: 1 | -1): void {
    const { state, notebook } = this.parts;
    const queue = by > 0 ? this.toReview : this.toReview.toReversed();
    const from = notebook.entry(state.openNote)?.draft.number;
    const next = queue.find(({ draft }) => from && by * (draft.number - from) > 0) ?? queue[0];
    if (next) this.visit(next.draft.id, true);
    else this.leave();
  }

  acceptAll(): void {
    for (const { stage, draft } of this.toReview) {
      if (stage === "resolved") this.act(draft.id, { kind: "accept" });
    }
    this.step(1);
  }

  act(id: NoteId, action: NoteAction): void {
    const { state, notebook, outside } = this.parts;
    this.#settled.set(id, notebook.entry(id)?.note?.updatedAt);
    this.refusals.delete(id);
    state.set();
    outside.act(id, action).catch((error) => this.refused(id, failureOf(error).message));
  }

  refused(id: NoteId, message: string): void {
    const { state } = this.parts;
    this.#settled.delete(id);
    this.refusals.set(id, message);
    // An open thread shows the reason itself.
    if (state.openNote === id) state.set();
    else state.warn(message);
  }

  hear(action: PanelAction): void {
    const { state, notebook, outside } = this.parts;
    const warn = (error: unknown): void => state.warn(error);
    switch (action.type) {
      case "confirm":
        return this.confirm();
      case "close":
        return this.close();
      case "submit":
        return this.submit();
      case "toggle":
        return state.set({ shown: !state.shown });
      case "step":
        return this.step(action.by);
      case "acceptAll":
        return this.acceptAll();
      case "act":
        return this.#actFromCard(action.id, action.action);
      case "edit":
        this.open({ kind: "note", id: action.id });
        return notebook.edits.begin(action.id, notebook.entry(action.id)?.draft);
      case "open":
        return action.url === state.url ? this.visit(action.id) : location.assign(action.url);
      case "clear":
        notebook.checkpoint();
        return notebook.remove(notebook.drafts.map(({ id }) => id));
      case "discard":
        notebook.checkpoint();
        return notebook.remove([action.id]);
      case "exportPicture":
        return void outside.exportPicture().catch(warn);
      case "openInEditor":
        return void outside
          .ask("openInEditor", { url: state.url, source: action.source })
          .catch(warn);
      case "route": {
        const { project, agent } = action;
        const asked = outside.ask("route", { url: state.url, project, agent });
        return void asked.then((site) => state.set({ site: { ...state.site, ...site } }), warn);
      }
      default: {
        const draft = notebook.draft(action.id);
        if (draft) this.#edit(draft, action);
      }
    }
  }

  #actFromCard(id: NoteId, action: NoteAction): void {
    const { card } = this.parts.state;
    this.act(id, action);
    if (card?.kind !== "note") return;
    if (card.reviewing) this.step(1);
    else if (action.kind === "accept" || action.kind === "delete") this.close();
  }

  #edit(draft: Draft, action: PanelAction): void {
    const { notebook, tracker } = this.parts;
    if (action.type === "change") notebook.put({ ...draft, ...action.change });
    else if (action.type === "recolor") this.marker.recolor(draft, action.color);
    else if (action.type === "alike") this.marker.chooseAlike(draft, action.chosen);
    else if (action.type === "walk") this.#walk(draft, action.to);
    else if (action.type === "tweak") {
      const { mark, anchor } = tracker.of(draft.id)[0]!;
      if (!anchor.element) return;
      notebook.checkpoint(draft.id + action.action.property);
      const tweaks = tweaked(anchor.element, mark.tweaks, action.action);
      notebook.put({ ...draft, marks: draft.marks.with(0, { ...mark, tweaks }) });
    }
  }

  #walk(draft: Draft, to: Direction): void {
    const last = this.parts.tracker.of(draft.id).findLast(({ mark }) => mark.type === "select");
    const relative = last?.anchor.element && relativeOf(last.anchor.element, to);
    if (!relative) return;
    relative.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    this.marker.replace(draft, last.mark, sketchOf(relative));
  }
}
