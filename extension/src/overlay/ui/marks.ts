// Draws the marks and their pins. It writes only what has changed, and never reads the layout.

import * as icons from "../../shared/icons.ts";
import type { NoteId, Point, Rect } from "../../wire.ts";
import {
  distance,
  grow,
  minus,
  nearestIn,
  ORIGIN,
  overlapOf,
  plus,
  viewportRect,
} from "../geometry.ts";
import { control, type Drag } from "../input/controls.ts";
import { inkOn, paintLabel } from "../marks/lettering.ts";
import { PIN_SIZE } from "../marks/pinPlace.ts";
import type { Placed, Tracker } from "../marks/tracker.ts";
import { type Entry, hasWords } from "../notes/notebook.ts";
import type { State } from "../state.ts";
import { html, icon, moveTo, setAttributes, show, svg } from "./dom.ts";

const STAGES: Record<Entry["stage"], { words: string; badge?: string }> = {
  draft: { words: "draft" },
  queued: { words: "waiting to be sent", badge: icons.clock },
  sent: { words: "sent", badge: icons.send },
  seen: { words: "seen", badge: icons.eye },
  working: { words: "being worked on", badge: icons.spark },
  question: { words: "has a question", badge: icons.question },
  resolved: { words: "resolved", badge: icons.check },
  dismissed: { words: "dismissed", badge: icons.close },
};
const UNFINISHED = { words: "edit not saved yet", badge: icons.pencil };

/** How far a badge stands out from its pin. */
const BADGE_REACH = 11;
const UNSEEN_MOVE = 0.1;
/** A pin any nearer to another would cover its number. */
const PIN_REACH = 18;

export interface PinActions {
  open(id: NoteId): void;
  carry(placed: Placed, from: Point): Drag | undefined;
}

interface Figure {
  ink: SVGElement;
  label?: HTMLCanvasElement;
  pin?: HTMLElement;
  /** What it was last drawn from. */
  look?: string;
  outline?: string;
  shift?: Point;
}

export class MarksView {
  #inks = svg("svg", { "aria-hidden": true });
  #labels = html("div", { "aria-hidden": true });
  #pins = html("div", { role: "group", "aria-label": "Notes on this page" });
  #figures = new Map<string, Figure>();
  #origin = ORIGIN;
  /** Where each part is on the layer, or `null` while it is hidden. */
  #places = new WeakMap<Element, Point | null>();
  element = html("div", { class: "marks" }, this.#inks, this.#labels, this.#pins);

  constructor(
    private readonly state: State,
    private readonly tracker: Tracker,
    private readonly actions: PinActions,
  ) {}

  /** After the notes have changed. */
  update(): void {
    const old = this.#figures;
    this.#figures = new Map();
    for (const placed of this.tracker.placed) {
      const figure = old.get(placed.key) ?? { ink: this.#inks.appendChild(svg("path")) };
      old.delete(placed.key);
      this.#figures.set(placed.key, figure);
      this.#dress(figure, placed, placed.entry.draft.id === this.state.openNote);
    }
    for (const { ink, label, pin } of old.values()) {
      for (const part of [ink, label, pin]) part?.remove();
    }
    this.place();
  }

  /** After the page has moved. */
  place(): void {
    const viewport = viewportRect();
    const room = grow(viewport, -PIN_SIZE / 2 - BADGE_REACH);
    const taken: Point[] = [];
    const pinned = new Set<Entry>();
    let hasFollowed = false;
    for (const { key, spot, entry } of this.tracker.placed) {
      const figure = this.#figures.get(key);
      if (!figure) continue;
      const seen = spot && overlapOf(spot.bounds, viewport) ? spot : undefined;
      // A scroll moves most marks alike. The whole layer follows the first, and they stay put on it.
      if (seen && figure.shift && !hasFollowed) {
        this.#origin = plus(this.#origin, minus(seen.shift, figure.shift));
        hasFollowed = true;
      }
      figure.shift = seen?.shift;
      // A note has one pin, on the first of its marks that is in view.
      const pin = seen && !pinned.has(entry) ? freePlace(seen.pin, room, taken) : undefined;
      if (pin) pinned.add(entry);
      if (seen && seen.outline !== figure.outline) {
        figure.ink.setAttribute("d", (figure.outline = seen.outline));
      }
      this.#put(figure.ink, seen?.shift);
      this.#put(figure.pin!, pin);
      if (figure.label) this.#put(figure.label, seen?.bounds);
    }
    moveTo(this.element, this.#origin);
  }

  #put(part: HTMLElement | SVGElement, inViewport: Point | undefined): void {
    const at = inViewport && minus(inViewport, this.#origin);
    const was = this.#places.get(part);
    if (at && was ? distance(at, was) < UNSEEN_MOVE : !at && was === null) return;
    this.#places.set(part, at ?? null);
    show(part, at);
    if (at) moveTo(part, at);
  }

  #dress(figure: Figure, { key, entry, mark }: Placed, isOpen: boolean): void {
    const { draft, stage, editable, isUnfinished, note } = entry;
    const isMute = stage === "draft" && !hasWords(draft);
    const words = mark.type === "text" ? draft.comment : "";
    const holder = stage === "working" && !isUnfinished ? note?.holder?.name : undefined;
    const look = [stage, editable, isUnfinished, isOpen, isMute, mark.color, words, holder].join();
    if (look === figure.look) return;
    figure.look = look;

    // Once a note is sent, only its pin stays, so that the fix can be seen.
    const away = stage === "draft" || editable || isOpen ? "" : "away";
    setAttributes(figure.ink, { class: `ink ${mark.type} ${away}`, color: mark.color });
    if (mark.type === "text") {
      figure.label ??= this.#labels.appendChild(html("canvas"));
      figure.label.className = away;
      paintLabel(figure.label, words, mark.color);
    }

    const pin = (figure.pin ??= this.#createPin(key, draft.id));
    const { badge, words: standing } = isUnfinished ? UNFINISHED : STAGES[stage];
    const status = isMute ? "no comment yet" : standing + (holder ? ` by ${holder}` : "");
    setAttributes(pin, {
      class: `pin ${stage} ${isMute ? "mute" : ""}`,
      "aria-label": `Note ${draft.number}, ${status}`,
      "aria-expanded": isOpen,
      "data-tip": status,
    });
    pin.style.setProperty("--mark", mark.color);
    pin.style.setProperty("--on-mark", inkOn(mark.color));
    pin.replaceChildren(
      `${draft.number}`,
      badge ? html("span", { class: "badge" }, icon(badge)) : "",
    );
  }

  #createPin(key: string, id: NoteId): HTMLElement {
    const placed = (): Placed => this.tracker.placed.find((one) => one.key === key)!;
    return control(this.#pins.appendChild(html("button")), {
      press: () => this.actions.open(id),
      drag: (from) => (this.state.marking ? this.actions.carry(placed(), from) : undefined),
    });
  }
}

/** Keeps a pin on the screen, and puts those that would hide each other in a row. */
function freePlace(wanted: Point, room: Rect, taken: Point[]): Point {
  const at = nearestIn(room, wanted);
  const step = at.x > room.w - 4 * PIN_SIZE ? -PIN_SIZE - 4 : PIN_SIZE + 4;
  const hides = ({ x, y }: Point): boolean =>
    Math.abs(y - at.y) < PIN_REACH && Math.abs(x - at.x) < PIN_REACH;
  while (taken.some(hides)) at.x += step;
  taken.push(at);
  return at;
}
