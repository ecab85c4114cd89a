// Holds the toolbar, the pill and messages in one stack, which the person can drag, and which gets
// out of the way of what they are marking.

import * as icons from "../../shared/icons.ts";
import type { Point, Rect } from "../../wire.ts";
import type { Commands } from "../commands.ts";
import { areaOf, clamp, grow, minus, overlapOf } from "../geometry.ts";
import { control } from "../input/controls.ts";
import type { Cards } from "../notes/cards.ts";
import type { Parts } from "../parts.ts";
import { buttonFor } from "./button.ts";
import { boxOf, html, icon, setText, show } from "./dom.ts";
import { createPill } from "./pill.ts";
import { createToolbar } from "./toolbar.ts";

const TOAST_MS = { good: 2500, bad: 9000 };
const KEY_STEP = 0.1;

export class Dock {
  element = html("div", { class: "dock" });
  /** The viewport without its margins. */
  room = html("div", { class: "room" }, this.element);
  #isDodging = false;

  constructor(
    private readonly parts: Parts,
    commands: Commands,
    cards: Cards,
  ) {
    const { state } = parts;
    const grip = control(
      html("button", { class: "grip", "aria-label": "Move the toolbar" }, icon(icons.grip)),
      {
        drag: (from) => this.#drag(from),
        nudge: ({ x, y }) => this.#moveTo(state.dock.x + x * KEY_STEP, state.dock.y + y * KEY_STEP),
      },
    );
    const toolbar = createToolbar(parts, commands, cards, grip);
    this.element.append(
      this.#toast(),
      this.#question(),
      createPill(parts, commands, cards),
      toolbar,
    );
    state.watch(() => this.#place());
  }

  /** Goes to the far edge while it would cover the target, if that helps. */
  avoid(target: Rect | undefined): void {
    if (!target && !this.#isDodging) return;
    const [room, box] = [boxOf(this.room), boxOf(this.element)];
    const covered = (y: number): number =>
      target ? areaOf(overlapOf(grow({ ...box, y: room.y + y * (room.h - box.h) }, 4), target)) : 0;
    const home = this.parts.state.dock.y;
    const isDodging = covered(home) > 0 && covered(this.#farEdge) === 0;
    if (isDodging === this.#isDodging) return;
    this.#isDodging = isDodging;
    this.#place();
  }

  get #farEdge(): number {
    return this.parts.state.dock.y > 0.5 ? 0 : 1;
  }

  #place(): void {
    const { x, y: home } = this.parts.state.dock;
    const y = this.#isDodging ? this.#farEdge : home;
    this.element.style.setProperty("--x", `${x * 100}%`);
    this.element.style.setProperty("--y", `${y * 100}%`);
    this.element.classList.toggle("high", y < 0.5);
  }

  #moveTo(x: number, y: number): void {
    this.#isDodging = false;
    this.parts.state.set({ dock: { x: clamp(x, 0, 1), y: clamp(y, 0, 1) }, current: undefined });
  }

  #drag(from: Point) {
    const [room, box] = [boxOf(this.room), boxOf(this.element)];
    const grabbed = minus(from, minus(box, room));
    return {
      move: (at: Point): void => {
        const { x, y } = minus(at, grabbed);
        this.#moveTo(x / Math.max(1, room.w - box.w), y / Math.max(1, room.h - box.h));
      },
    };
  }

  #toast(): HTMLElement {
    const { state } = this.parts;
    const toast = html("div", { role: "status" });
    let timer: number | undefined;
    state.on(
      () => state.toast,
      (now) => {
        toast.className = now ? `toast ${now.bad ? "bad" : ""}` : "";
        setText(toast, now?.text ?? "");
        clearTimeout(timer);
        if (now)
          timer = setTimeout(
            () => state.set({ toast: undefined }),
            TOAST_MS[now.bad ? "bad" : "good"],
          );
      },
    );
    return toast;
  }

  #question(): HTMLElement {
    const { state } = this.parts;
    const words = html("p", { role: "status", dir: "auto" });
    const run = (): void => state.set({ question: undefined });
    const close = buttonFor(
      state,
      { name: "Dismiss the question", icon: icons.close, keys: [], run },
      "square small",
    );
    const question = html("div", { class: "ask sheet" }, icon(icons.spark), words, close);
    state.watch(() => {
      show(question, state.question && state.shown);
      setText(words, state.question ?? "");
    });
    return question;
  }
}
