// Gives the panel its view, and keeps it beside what it is about.

import { lookAlikes } from "../../page/alike.ts";
import { rectOf } from "../../page/rects.ts";
import { tweakFields } from "../../page/tweaks/index.ts";
import type { Outside, SavedDraft } from "../../shared/outside.ts";
import type { Panel, PanelView, TweakField } from "../../shared/panel.ts";
import { Signal } from "../../shared/signal.ts";
import type { Location, Rect, Tweak } from "../../wire.ts";
import { areaOf, clamp, grow, least, overlapOf, unionOf } from "../geometry.ts";
import { pinRect } from "../marks/pinPlace.ts";
import type { Placed, Tracker } from "../marks/tracker.ts";
import type { Cards } from "../notes/cards.ts";
import type { Entry, Notebook } from "../notes/notebook.ts";
import type { State } from "../state.ts";
import { legible } from "./legible.ts";

const GAP = 8;
const REFOCUS_PAUSE_MS = 100;

/** What takes a while to find out about the open note's element. */
interface Findings {
  key: string;
  location?: Location;
  alike?: Element[];
  tweaked?: { tweaks: Tweak[]; fields: TweakField[] };
}

export class PanelHolder {
  #made: Panel | undefined;
  #refocusedAt = -Infinity;
  #findings: Findings | undefined;
  #shown: string | undefined;
  /** A detail that the card was waiting for has arrived. */
  readonly onDetails = new Signal();

  constructor(
    private readonly state: State,
    private readonly notebook: Notebook,
    private readonly tracker: Tracker,
    private readonly cards: Cards,
    private readonly outside: Pick<Outside, "ask" | "createPanel">,
    private readonly surface: HTMLElement,
    private readonly dock: Element,
  ) {}

  /** Its frame takes a while to load, so this is best done before a card is wanted. */
  prepare(): void {
    void this.#panel;
  }

  get #panel(): Panel {
    if (!this.#made) {
      this.#made = this.outside.createPanel((action) => this.cards.hear(action));
      this.#made.element.classList.add("panel");
      this.surface.append(this.#made.element);
      new ResizeObserver(() => this.place()).observe(this.#made.element);
    }
    return this.#made;
  }

  get isLoading(): boolean {
    return !this.#made || Boolean(this.#made.loading);
  }

  /** After the page has taken the focus from an open card. A trap that insists is let be. */
  refocus(): void {
    if (performance.now() - this.#refocusedAt < REFOCUS_PAUSE_MS) return;
    this.#refocusedAt = performance.now();
    setTimeout(() => this.#shown && this.#panel.element.focus({ preventScroll: true }));
  }

  update(): void {
    const view = this.#view();
    if (this.state.card && !view) {
      this.notebook.edits.putAside();
      return this.cards.close();
    }
    // Each view crosses to the extension's frame, so an unchanged one is not sent again.
    const shown = view && JSON.stringify([view, this.state.theme]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (view) this.#panel.show(view, this.state.theme);
    else this.#panel.hide();
    this.place();
  }

  place(): void {
    if (!this.#shown) return;
    const [room, dock] = [grow(rectOf(this.surface), -GAP), grow(rectOf(this.dock), GAP)];
    const { offsetWidth: w, offsetHeight: h } = this.#panel.element;
    const spots = this.tracker.of(this.state.openNote).flatMap(({ spot }) => spot ?? []);
    const marked = spots.flatMap(({ bounds }, at) =>
      at ? bounds : [bounds, pinRect(spots[0]!.pin)],
    );
    const about = spots[0] ? grow(unionOf(marked), GAP) : dock;
    const [right, bottom] = [about.x + about.w, about.y + about.h];
    // Under a wide element, the card stays near the pin.
    const x = spots[0] ? Math.max(about.x + GAP - 2, right - w - GAP) : right - w - GAP;
    const places = [
      { x: right, y: about.y + GAP },
      { x, y: bottom },
      { x: about.x - w, y: about.y + GAP },
      { x, y: about.y - h },
    ];
    const fitted = (spots[0] ? places : [places[3]!, places[1]!]).map((place): Rect => ({
      x: clamp(place.x, room.x, room.x + room.w - w),
      y: clamp(place.y, room.y, room.y + room.h - h),
      w,
      h,
    }));
    const covered = (rect: Rect): number =>
      4 * areaOf(overlapOf(rect, about)) + areaOf(overlapOf(rect, dock));
    const best = least(fitted, (rect) => Math.round(covered(rect) / 100))!;
    this.#panel.element.style.left = `${Math.round(best.x)}px`;
    this.#panel.element.style.top = `${Math.round(best.y)}px`;
  }

  #view(): PanelView | undefined {
    const { card, url } = this.state;
    const { link, route, agents, notes, queued } = this.state.site;
    if (card?.kind !== "note") this.#findings = undefined;
    if (card?.kind === "picker") return { kind: "picker", link, route, agents };
    if (card?.kind === "list") {
      const listed = (all: SavedDraft[]) =>
        all.map((one) => ({ ...one, draft: legible(one.draft) }));
      const rows = {
        notes: notes.map(legible),
        queued: listed(queued),
        drafts: listed(this.notebook.saved),
      };
      return { kind: "list", url, link, ...rows, lost: this.tracker.lost };
    }
    const placed = this.tracker.of(this.state.openNote);
    return placed[0] && this.#noteView(placed[0].entry, placed);
  }

  #noteView({ draft, note, editable, refusal }: Entry, placed: Placed[]): PanelView {
    const { location, alike } = this.#lookUp(placed[0]!);
    if (editable) {
      const { mark, anchor } = placed[0]!;
      const marked = new Set(placed.map((one) => one.anchor.element));
      return {
        kind: "comment",
        draft: legible(draft),
        sent: Boolean(note),
        refusal,
        location,
        alike: alike && { count: alike.length, chosen: alike.every((one) => marked.has(one)) },
        tweaks: anchor.element && this.#tweakFields(anchor.element, mark.tweaks),
      };
    }
    if (!note) return { kind: "queued", draft: legible(draft), link: this.state.site.link };
    const queue = this.cards.toReview;
    const index = queue.findIndex((entry) => entry.draft.id === note.id);
    const isReview = this.state.card?.kind === "note" && this.state.card.reviewing && index >= 0;
    const review = isReview ? { index, total: queue.length } : undefined;
    const { lost } = placed[0]!.anchor;
    return {
      kind: "thread",
      note: legible(note),
      location,
      review,
      lost,
      refusal: this.cards.refusals.get(note.id),
    };
  }

  /** It reads all of the element's styles, which is too much for every keystroke. */
  #tweakFields(element: Element, tweaks: Tweak[]): TweakField[] {
    const findings = this.#findings!;
    if (findings.tweaked?.tweaks !== tweaks)
      findings.tweaked = { tweaks, fields: tweakFields(element, tweaks) };
    return findings.tweaked.fields;
  }

  /** The card opens at once, and these follow. */
  #lookUp({ key, entry, mark, anchor: { element } }: Placed): Findings {
    if (this.#findings?.key !== key) this.#findings = { key };
    const findings = this.#findings;
    const learn = (more: Partial<Findings>): void =>
      void (Object.assign(findings, more), this.onDetails.emit());
    if (entry.editable && mark.type === "select" && element && !("alike" in findings)) {
      findings.alike = undefined;
      setTimeout(() => {
        const alike = lookAlikes(element);
        if (alike.length > 1) learn({ alike });
      });
    }
    if (
      mark.element?.trail &&
      this.state.site.link.state === "connected" &&
      !("location" in findings)
    ) {
      findings.location = undefined;
      // Without an answer the card only lacks its line of code.
      this.outside.ask("place", { url: this.state.url, element: mark.element }).then(
        (location) => learn({ location }),
        () => {},
      );
    }
    return findings;
  }
}
