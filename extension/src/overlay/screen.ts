// Puts the overlay's parts on the page, and hands the pointer and the focus back and forth.

import { rectOf } from "../page/rects.ts";
import { wordsOf } from "../page/text.ts";
import type { Kept, Outside } from "../shared/outside.ts";
import { createCommands } from "./commands.ts";
import { freeze } from "./freeze.ts";
import { restorePointerEvents } from "./hit/element.ts";
import { Gate } from "./input/gate.ts";
import { Hand } from "./input/hand.ts";
import { createShield } from "./input/shield.ts";
import type { Tracker } from "./marks/tracker.ts";
import type { Cards } from "./notes/cards.ts";
import type { Marker } from "./notes/marker.ts";
import type { Notebook } from "./notes/notebook.ts";
import type { State } from "./state.ts";
import { Dock } from "./ui/dock.ts";
import { setAttributes, show } from "./ui/dom.ts";
import { captionOf, Feedback } from "./ui/feedback.ts";
import { createHelp } from "./ui/help.ts";
import { createLayer } from "./ui/layer.ts";
import { MarksView } from "./ui/marks.ts";
import { PanelHolder } from "./ui/panelHolder.ts";
import { createPill } from "./ui/pill.ts";
import { createToolbar } from "./ui/toolbar.ts";

const MOST_STEPS = 5;

export class Screen {
  #life = new AbortController();
  #layer = createLayer();
  #feedback = new Feedback();
  #shield = createShield((view) => {
    this.#gate.guardShield(view);
    if (this.state.marking && !this.state.card) this.#shield.focus();
  });
  #hand: Hand;
  #gate: Gate;
  #marks: MarksView;
  #dock: Dock;
  #panel: PanelHolder;
  /** Nothing is added to the page until there is something to show. */
  #isMounted = false;

  constructor(
    private readonly state: State,
    notebook: Notebook,
    private readonly tracker: Tracker,
    private readonly marker: Marker,
    cards: Cards,
    outside: Outside,
  ) {
    const { root, surface } = this.#layer;
    const hand = new Hand(
      state,
      notebook,
      tracker,
      marker,
      cards,
      this.#feedback,
      this.#shield,
      outside,
    );
    this.#hand = hand;
    const commands = createCommands(state, notebook, marker, cards, hand);
    const key = (event: KeyboardEvent, isOurs: boolean): boolean => {
      const isTyped = isOurs && this.#panel.isLoading && cards.typeAhead(event);
      return isTyped || commands.press(event, isOurs, root.activeElement);
    };
    this.#gate = new Gate(state, this.#layer, hand, {
      key,
      pageFocus: () => {
        // It may be a dialog that has just opened.
        if (state.shown) this.#layer.raise();
        if (state.card) this.#panel.refocus();
      },
      pagePress: () => state.card && cards.leave(),
      pageClick: (event) => this.#notePageClick(event),
    });
    this.#gate.guard(window);
    this.#marks = new MarksView(state, tracker, {
      open: (id) => (state.openNote === id ? cards.leave() : cards.open({ kind: "note", id })),
      carry: (placed, from) => hand.carry(placed, from),
    });
    this.#dock = new Dock(state);
    this.#dock.element.append(
      createPill(state, notebook, commands, cards),
      createToolbar(state, notebook, commands, cards, this.#dock.grip),
    );
    this.#panel = new PanelHolder(
      state,
      notebook,
      tracker,
      cards,
      outside,
      surface,
      this.#dock.element,
    );
    state.dependOn(hand.onWalk, this.#panel.onDetails);
    tracker.onLayout.listen(() => this.#place());
    const help = createHelp(state, commands);
    // In the order of the Tab key.
    surface.append(this.#feedback.element, this.#dock.room, help, this.#marks.element);

    // The order matters: the page's state is noted before the shield or a card disturbs it.
    let thaw: (() => void) | undefined;
    state.on(["frozen"], () => (thaw = state.frozen ? freeze() : void thaw?.()));
    state.on(["holdsFocus"], () => state.holdsFocus && this.#gate.borrowFocus());
    state.watch(() => this.#update());
    state.on(["marking", "hasCard"], () => this.#passFocus());
    state.on(["tool", "marking"], () => hand.rehover());
    const listening = { capture: true, signal: this.#life.signal };
    for (const type of ["toggle", "fullscreenchange"]) {
      addEventListener(type, () => this.#isMounted && this.#layer.raise(), listening);
    }
    addEventListener(
      "scrollend",
      () => hand.walked || this.isDragging || hand.rehover(),
      listening,
    );
  }

  get isDragging(): boolean {
    return this.#gate.isDragging;
  }

  /** After the marks were measured. */
  #place(): void {
    if (!this.#isMounted) return;
    const { walked } = this.#hand;
    const target = walked
      ? rectOf(walked)
      : this.tracker.of(this.state.openNote ?? this.state.current)[0]?.spot?.bounds;
    this.#dock.avoid(target);
    this.#panel.place();
    this.#feedback.place();
    this.#marks.place();
  }

  conceal(keep: Kept | undefined): void {
    setAttributes(this.#layer.surface, { "data-keep": keep });
  }

  destroy(): void {
    this.#life.abort();
    this.#gate.destroy();
    this.#layer.destroy();
    restorePointerEvents();
  }

  #update(): void {
    const { surface } = this.#layer;
    const isWanted = this.state.shown || this.state.toast || this.tracker.placed.length > 0;
    if (this.#life.signal.aborted || !(this.#isMounted || isWanted)) return;
    setAttributes(surface, { "data-theme": this.state.theme });
    if (!this.#isMounted || (this.state.marking && this.#shield.element.hidden)) {
      this.#layer.raise();
      this.#gate.guard(window);
    }
    if (!this.#isMounted) this.#mount();

    show(this.#shield.element, this.state.marking);
    this.#marks.update();
    this.#panel.update();
  }

  /** Creating the two iframes takes as long as all the rest, so it waits for the first paint. */
  #mount(): void {
    this.#isMounted = true;
    const addFrames = (): void => {
      this.#layer.surface.prepend(this.#shield.element);
      this.#panel.prepare();
    };
    requestAnimationFrame(() => requestAnimationFrame(addFrames));
  }

  #passFocus(): void {
    const { marking, card } = this.state;
    if (!marking) {
      this.#gate.cancelDrag();
      restorePointerEvents();
    }
    if (card) return;
    if (marking) this.#shield.focus();
    else this.#gate.returnFocus();
  }

  /** A note says how the person got to what they marked. It never holds a field's value. */
  #notePageClick(event: MouseEvent): void {
    if (!this.state.shown) return;
    const hit = event.composedPath()[0] as Element;
    const clicked = hit.closest?.("a, button, summary, label, [role]") ?? hit;
    if (!clicked.localName) return;
    const isField = clicked.matches("input, textarea, select, :read-write");
    const words = clicked.ariaLabel ?? (isField ? "" : wordsOf(clicked, 40));
    const step = `click ${captionOf(clicked)}${words && ` "${words}"`}`;
    this.marker.steps = [...this.marker.steps, step].slice(-MOST_STEPS);
  }
}
