// What the pointer does while the person marks: hover, draw, pick, move and scroll.

import type { Direction } from "../../shared/keys.ts";
import type { Outside } from "../../shared/outside.ts";
import { Signal } from "../../shared/signal.ts";
import type { Draft, Point } from "../../wire.ts";
import { boundsOf, centerOf, gapTo, minus, plus } from "../geometry.ts";
import { elementAt } from "../hit/element.ts";
import { isForeign, peekInto } from "../hit/foreign.ts";
import { relativeOf } from "../hit/relatives.ts";
import { scrollInner } from "../hit/scrolling.ts";
import { inkAt, markAround } from "../marks/picking.ts";
import type { Placed, Tracker } from "../marks/tracker.ts";
import type { Cards } from "../notes/cards.ts";
import type { Marker } from "../notes/marker.ts";
import { hasWords, type Notebook } from "../notes/notebook.ts";
import type { State } from "../state.ts";
import { TOOLS } from "../tools/index.ts";
import { sketchOf } from "../tools/select.ts";
import { type Gesture, isClick, type Sketch } from "../tools/tool.ts";
import type { Feedback } from "../ui/feedback.ts";
import type { Drag } from "./controls.ts";
import { Paced } from "./paced.ts";
import type { Shield } from "./shield.ts";

/** A label this near a drawing that has no words yet is that drawing's label. */
const LABEL_REACH = 40;
const WHEEL_LINE = 16;

export class Hand {
  /** The element that the arrow keys have walked to. */
  walked: Element | undefined;
  readonly onWalk = new Signal();
  #pointer: Point | undefined;
  #hovered: Element | undefined;
  #isPeeking = false;
  #aim = new Paced();

  constructor(
    private readonly state: State,
    private readonly notebook: Notebook,
    private readonly tracker: Tracker,
    private readonly marker: Marker,
    private readonly cards: Cards,
    private readonly feedback: Feedback,
    private readonly shield: Shield,
    private readonly outside: Pick<Outside, "peek">,
  ) {}

  hover(at: Point | undefined): void {
    const isStill = at && this.#pointer && isClick([at, this.#pointer]);
    if (this.walked && isStill) return;
    this.#pointer = at;
    this.walked = undefined;
    this.#aim.run(() => this.#aimAt(at));
    if (!at) this.#aim.flush();
  }

  #aimAt(at: Point | undefined): void {
    const picks = this.state.tool === "select" || this.state.tool === "text";
    const ink = at && picks && inkAt(this.tracker.placed, at);
    this.shield.setCursor(ink ? "move" : TOOLS[this.state.tool].cursor);
    this.#hovered = at && !ink && this.state.tool === "select" ? elementAt(at) : undefined;
    if (at && isForeign(this.#hovered)) void this.#hoverInside(this.#hovered, at);
    else this.feedback.highlight(this.#hovered);
  }

  /** After a change of tool. */
  rehover(): void {
    this.walked = undefined;
    this.hover(this.state.marking ? this.#pointer : undefined);
  }

  walk(direction: Direction): void {
    this.#aim.flush();
    const from = this.walked ?? this.#hovered;
    const to = from ? relativeOf(from, direction) : relativeOf(document.body, "child");
    this.walked = to ?? from;
    to?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    this.feedback.highlight(this.walked);
    this.onWalk.emit();
  }

  /** Marks the element that was walked to. */
  pick(joins: boolean): void {
    this.#commit([sketchOf(this.walked!)], joins);
  }

  press(at: Point, event: PointerEvent): Drag | undefined {
    const joins = event.shiftKey || event.ctrlKey || event.metaKey;
    const isReading =
      this.state.help || (this.state.card && !this.notebook.draft(this.state.openNote));
    if (joins && !this.notebook.edits.open) this.cards.close();
    else this.cards.leave();
    this.state.setHelp(false);
    this.shield.focus();
    if (isReading) return undefined;
    const picks = this.state.tool === "select" || this.state.tool === "text";
    const ink = picks && !joins && inkAt(this.tracker.placed, at);
    if (ink) return this.carry(ink, at, () => this.state.selectNote(ink.entry.draft.id));
    const drawing = this.#draw(at, joins);
    return event.pointerType === "touch" && picks ? this.#tapOrPan(at, drawing) : drawing;
  }

  doubleClick(at: Point): void {
    const placed = !this.state.card && markAround(this.tracker.placed, at);
    if (placed) this.cards.open({ kind: "note", id: placed.entry.draft.id });
  }

  wheel(event: WheelEvent, at: Point): void {
    const unit = event.deltaMode ? WHEEL_LINE : 1;
    const [x, y] = [event.deltaX * unit, event.deltaY * unit];
    const by = event.shiftKey && !x ? { x: y, y: 0 } : { x, y };
    // What is left to the browser zooms, or scrolls the page.
    if (!event.ctrlKey && scrollInner(at, by)) event.preventDefault();
    this.rehover();
  }

  pan(from: Point): Drag {
    let last = from;
    return {
      move(at) {
        const by = minus(last, at);
        last = at;
        if (!scrollInner(from, by)) scrollBy({ left: by.x, top: by.y, behavior: "instant" });
      },
    };
  }

  /** Moves a mark by making it again elsewhere, so that it links to what is there. */
  carry({ entry, mark, spot }: Placed, from: Point, clicked?: () => void): Drag | undefined {
    const tool = TOOLS[mark.type];
    if (!entry.editable || !spot || mark.type === "textsel") return undefined;
    const gestureAt = (at: Point): Gesture => {
      const by = plus(minus(at, from), spot.shift);
      return tool.retrace?.(mark.position).map((point) => plus(point, by)) ?? [at];
    };
    return {
      move: (at) => {
        if (isClick([from, at])) return;
        if (!tool.retrace) this.#highlightAt(at);
        else this.feedback.sketch(mark, spot.outline, plus(minus(at, from), spot.shift));
      },
      end: (at) => {
        this.#clearFeedback();
        if (isClick([from, at])) return clicked?.();
        const [sketch] = tool.finish(gestureAt(at));
        const now = this.tracker
          .of(entry.draft.id)
          .find((one) => one.mark.position === mark.position);
        if (sketch && now) this.marker.replace(now.entry.draft, now.mark, sketch);
      },
      cancel: () => this.#clearFeedback(),
    };
  }

  #draw(from: Point, joins: boolean): Drag {
    const [type, { color }] = [this.state.tool, this.state.preferences];
    const tool = TOOLS[type];
    const gesture = [from];
    return {
      move: (at) => {
        gesture.push(at);
        if (isClick(gesture)) return;
        this.#highlightAt(type === "arrow" ? at : undefined);
        this.feedback.sketch({ type, color }, tool.preview(gesture));
      },
      end: (at) => {
        gesture.push(at);
        this.#clearFeedback();
        const walked = isClick(gesture) && this.walked;
        const sketches = walked ? [sketchOf(walked)] : tool.finish(gesture);
        const aim = type === "arrow" ? at : centerOf(boundsOf(gesture));
        if (walked || sketches.length !== 1) this.#commit(sketches, joins);
        else this.#lookInside(sketches[0]!, aim, (sketch) => this.#commit([sketch], joins));
      },
      cancel: () => this.#clearFeedback(),
    };
  }

  #highlightAt(at: Point | undefined): void {
    this.#aim.run(() => this.feedback.highlight(at && elementAt(at)));
  }

  #clearFeedback(): void {
    this.#aim.cancel();
    this.feedback.clear();
  }

  async #hoverInside(frame: HTMLIFrameElement, at: Point): Promise<void> {
    if (this.#isPeeking) return;
    this.#isPeeking = true;
    const inside = await peekInto(this.outside, frame, at);
    this.#isPeeking = false;
    if (this.#hovered === frame) this.feedback.highlight(frame, inside);
    if (this.#pointer !== at) this.hover(this.#pointer);
  }

  /** Goes on at once, unless the mark is on a frame from another origin. */
  #lookInside(sketch: Sketch, aim: Point, then: (sketch: Sketch) => void): void {
    if (!isForeign(sketch.element)) return then(sketch);
    void peekInto(this.outside, sketch.element, aim).then((inside) => {
      const position = inside && sketch.type === "select" ? inside.rect : sketch.position;
      then({ ...sketch, position, inside });
    });
  }

  /** A finger that moves means to scroll. */
  #tapOrPan(from: Point, tap: Drag): Drag {
    const pan = this.pan(from);
    let hasMoved = false;
    return {
      move(at) {
        hasMoved ||= !isClick([from, at]);
        if (hasMoved) pan.move(at);
      },
      end: () => hasMoved || tap.end!(from),
    };
  }

  #commit(sketches: Sketch[], joins: boolean): void {
    const [first] = sketches;
    this.walked = undefined;
    this.#clearFeedback();
    if (!first) return;
    const draft = joins ? this.notebook.draft(this.state.current) : this.#labelled(first);
    const twin = this.tracker.placed.find(
      ({ entry, mark, anchor }) =>
        sketches.length === 1 &&
        first.type === "select" &&
        mark.type === "select" &&
        anchor.element === first.element &&
        (!first.inside || mark.element!.selector.endsWith(`> ${first.inside.selector}`)) &&
        (draft ? entry.draft.id === draft.id : entry.editable),
    );
    if (twin && draft) this.marker.erase(draft, [twin.mark]);
    const id = twin ? twin.entry.draft.id : this.marker.add(sketches, draft);
    if (TOOLS[this.state.tool].asksForWords || first.type === "select")
      this.cards.open({ kind: "note", id });
  }

  #labelled({ type, position }: Sketch): Draft | undefined {
    const draft = this.notebook.draft(this.state.current);
    if (type !== "text" || !draft || hasWords(draft)) return undefined;
    const isBeside = ({ mark, spot }: Placed): boolean => {
      if (!spot || TOOLS[mark.type].asksForWords) return false;
      const near = mark.type === "arrow" ? { ...spot.pin, w: 0, h: 0 } : spot.bounds;
      const gap = gapTo(near, position as Point);
      return gap > 0 && gap < LABEL_REACH;
    };
    return this.tracker.of(draft.id).some(isBeside) ? draft : undefined;
  }
}
