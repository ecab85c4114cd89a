// Draws the marks and their pins. It writes only what has changed, and never reads the layout.

import * as icons from "../../shared/icons.ts";
import type { NoteId, Point, Rect } from "../../wire.ts";
import { clamp, grow, overlapOf, viewportRect } from "../geometry.ts";
import { control, type Drag } from "../input/controls.ts";
import { inkOn, paintLabel } from "../marks/lettering.ts";
import { PIN_SIZE } from "../marks/pinPlace.ts";
import type { Placed } from "../marks/tracker.ts";
import { hasWords, type Entry } from "../notes/notebook.ts";
import type { Parts } from "../parts.ts";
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
  position?: string;
}

export class MarksView {
  #inks = svg("svg", { "aria-hidden": true });
  #labels = html("div", { "aria-hidden": true });
  #pins = html("div", { role: "group", "aria-label": "Notes on this page" });
  #figures = new Map<string, Figure>();
  element = html("div", { class: "marks" }, this.#inks, this.#labels, this.#pins);

  constructor(
    private readonly parts: Parts,
    private readonly actions: PinActions,
  ) {}

  /** After the notes have changed. */
  update(): void {
    const { state, tracker } = this.parts;
    const old = this.#figures;
    this.#figures = new Map();
    for (const placed of tracker.placed) {
      const figure = old.get(placed.key) ?? { ink: this.#inks.appendChild(svg("path")) };
      old.delete(placed.key);
      this.#figures.set(placed.key, figure);
      this.#dress(figure, placed, placed.entry.draft.id === state.openNote);
    }
    for (const { ink, label, pin } of old.values()) {
      for (const part of [ink, label, pin]) part?.remove();
    }
    this.place();
  }

  /** After the page has moved. */
  place(): void {
    const viewport = viewportRect();
    const room = grow(viewport, -PIN_SIZE / 2);
    const taken = new Set<string>();
    const pinned = new Set<Entry>();
    for (const { key, spot, entry } of this.parts.tracker.placed) {
      const figure = this.#figures.get(key);
      if (!figure) continue;
      const seen = spot && overlapOf(spot.bounds, viewport) && spot;
      // A note has one pin, on the first of its marks that is in view.
      const at = seen && !pinned.has(entry) ? freePlace(seen.pin, room, taken) : undefined;
      if (at) pinned.add(entry);
      const position = seen ? [seen.shift.x, seen.shift.y, seen.bounds.x, at?.x, at?.y].join() : "";
      if (seen && seen.outline !== figure.outline) {
        figure.ink.setAttribute("d", (figure.outline = seen.outline));
      }
      if (position === figure.position) continue;
      figure.position = position;
      show(figure.ink, seen);
      if (seen) moveTo(figure.ink, seen.shift);
      if (figure.label) show(figure.label, seen);
      if (figure.label && seen) moveTo(figure.label, seen.bounds);
      show(figure.pin!, at);
      if (at) moveTo(figure.pin!, at);
    }
  }

  #dress(figure: Figure, { key, entry, mark }: Placed, isOpen: boolean): void {
    const { draft, stage, editable, note } = entry;
    const isMute = stage === "draft" && !hasWords(draft);
    const words = mark.type === "text" ? draft.comment : "";
    const holder = stage === "working" ? note?.holder?.name : undefined;
    const look = [stage, editable, isOpen, isMute, mark.color, words, holder].join();
    if (look === figure.look) return;
    Object.assign(figure, { look, position: undefined });

    // Once a note is sent, only its pin stays, so that the fix can be seen.
    const away = editable || isOpen ? "" : "away";
    setAttributes(figure.ink, { class: `ink ${mark.type} ${away}`, color: mark.color });
    if (mark.type === "text") {
      figure.label ??= this.#labels.appendChild(html("canvas"));
      figure.label.className = away;
      paintLabel(figure.label, words, mark.color);
    }

    const pin = (figure.pin ??= this.#createPin(key, draft.id));
    const { badge } = STAGES[stage];
    const status = isMute
      ? "no comment yet"
      : STAGES[stage].words + (holder ? ` by ${holder}` : "");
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
    const placed = (): Placed => this.parts.tracker.placed.find((one) => one.key === key)!;
    return control(this.#pins.appendChild(html("button")), {
      press: () => this.actions.open(id),
      drag: (from) => (this.parts.state.marking ? this.actions.carry(placed(), from) : undefined),
    });
  }
}

/** Keeps a pin on the screen, and puts those that share a place in a row. */
function freePlace(wanted: Point, room: Rect, taken: Set<string>): Point {
  const at = {
    x: Math.round(clamp(wanted.x, room.x, room.x + room.w)),
    y: Math.round(clamp(wanted.y, room.y, room.y + room.h)),
  };
  const step = at.x > room.w - 4 * PIN_SIZE ? -PIN_SIZE - 2 : PIN_SIZE + 2;
  while (taken.has(`${at.x},${at.y}`)) at.x += step;
  taken.add(`${at.x},${at.y}`);
  return at;
}
