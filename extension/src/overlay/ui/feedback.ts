// What answers the pointer at once: the element under it, and the mark in the making.

import { rectOf } from "../../page/rects.ts";
import type { Sighting } from "../../shared/peek.ts";
import type { Mark, Point } from "../../wire.ts";
import { clamp, ORIGIN } from "../geometry.ts";
import { html, moveTo, setAttributes, setText, show, svg } from "./dom.ts";

const TAG_HEIGHT = 22;
/** The tag's letters have a fixed width, so it is placed without being measured. */
const LETTER_WIDTH = 6.7;
const MOST_LETTERS = 36;

export function captionOf(element: Element): string {
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const caption = element.localName + (id ? `#${id}` : classes.join(""));
  return caption.length > MOST_LETTERS ? `${caption.slice(0, MOST_LETTERS - 1)}…` : caption;
}

export class Feedback {
  #box = html("div", { class: "highlight", hidden: "" });
  #name = html("span");
  #size = html("span", { class: "size" });
  #tag = html("div", { class: "tag", hidden: "" }, this.#name, this.#size);
  #ink = svg("path");
  #target: Element | undefined;
  #inside: Sighting | undefined;
  element = html(
    "div",
    { class: "feedback", "aria-hidden": true },
    this.#box,
    svg("svg", {}, this.#ink),
    this.#tag,
  );

  highlight(target: Element | undefined, inside?: Sighting): void {
    this.#target = target;
    this.#inside = inside;
    this.place();
    show(this.#box, target);
    show(this.#tag, target);
  }

  place(): void {
    if (!this.#target) return;
    const rect = this.#inside?.rect ?? rectOf(this.#target);
    const [name, size] = [
      this.#inside?.tagName ?? captionOf(this.#target),
      `${Math.round(rect.w)}×${Math.round(rect.h)}`,
    ];
    const width = (name.length + size.length + 3) * LETTER_WIDTH;
    const y = rect.y > TAG_HEIGHT + 6 ? rect.y - TAG_HEIGHT - 4 : rect.y + rect.h + 4;
    const at = {
      x: clamp(rect.x - 1, 4, innerWidth - width - 4),
      y: clamp(y, 4, innerHeight - TAG_HEIGHT - 4),
    };
    moveTo(this.#box, rect);
    Object.assign(this.#box.style, { width: `${rect.w}px`, height: `${rect.h}px` });
    moveTo(this.#tag, at);
    setText(this.#name, name);
    setText(this.#size, size);
  }

  sketch(
    { type, color }: Pick<Mark, "type" | "color">,
    outline: string,
    shift: Point = ORIGIN,
  ): void {
    setAttributes(this.#ink, { class: `ink sketch ${type}`, d: outline, color });
    moveTo(this.#ink, shift);
    this.element.classList.add("drawing");
  }

  clear(): void {
    this.highlight(undefined);
    this.#ink.removeAttribute("d");
    this.element.classList.remove("drawing");
  }
}
