// The page's CSS variables, compared by what they come to and not by how they are spelt.

import type { TweakKind } from "../../shared/panel.ts";

let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

/** `#rrggbb`, or `#rrggbbaa` if it is see-through. A canvas converts from every colour space. */
function hexOf(color: string): string {
  const paint = (canvas ??= new OffscreenCanvas(1, 1).getContext("2d"));
  if (!paint) return color;
  paint.fillStyle = "red";
  paint.fillStyle = `color(from ${color} srgb r g b / alpha)`;
  const [space, ...channels] = paint.fillStyle.split(/[ /)]+/).filter(Boolean);
  if (space !== "color(srgb") return color;
  const bytes = channels.map((share) => Math.round(255 * Math.min(1, Math.max(0, Number(share)))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** One spelling for each value: colours in hex, and `rem` in pixels. */
export function canonical(element: Element, kind: TweakKind, value: string): string {
  if (kind === "color") return hexOf(value);
  if (kind !== "length") return value;
  const rem = parseFloat(getComputedStyle(element.ownerDocument.documentElement).fontSize);
  return value.replace(/([\d.]+)rem\b/g, (_, count: string) => `${Number(count) * rem}px`);
}

/** What the names of a property's variables look like. A radius of 8px is no answer for padding. */
function namesFor(property: string): RegExp {
  if (property === "border-radius") return /radi|round|corner/i;
  if (property === "font-size") return /font|text|fs/i;
  if (property === "font-weight") return /weight|fw|bold/i;
  if (property === "font-family") return /font|family|ff/i;
  return /^--(?!.*(radi|round|corner|font|text|shadow|blur|border|break))/i;
}

function suits(property: string, kind: TweakKind, name: string, value: string): boolean {
  if (!CSS.supports(property, value) || /^(inherit|initial|unset|currentcolor)$/i.test(value)) {
    return false;
  }
  return (
    kind === "color" ||
    (namesFor(property).test(name) && (kind !== "length" || /^[\d.]+(px|rem)$/.test(value)))
  );
}

/** Every custom property that an element sees, as name and value. */
export function variablesAt(element: Element): [string, string][] {
  return [...(element.computedStyleMap?.() ?? [])]
    .filter(([name]) => name.startsWith("--") && !name.startsWith("--tw-"))
    .map(([name, value]) => [name, String(value).trim()]);
}

/** Those of `variables` that could be a property's value, with their canonical values. */
export function choicesFor(
  element: Element,
  property: string,
  kind: TweakKind,
  variables: [string, string][],
): [string, string][] {
  return variables
    .filter(([name, value]) => suits(property, kind, name, value))
    .map(([name, value]) => [name, canonical(element, kind, value)]);
}
