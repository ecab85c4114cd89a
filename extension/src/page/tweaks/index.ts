// Tweaks: the user changes an element directly, and the note records the old and new values.

import type { TweakAction, TweakField, TweakKind } from "../../shared/panel.ts";
import type { Tweak } from "../../wire.ts";
import { oneLine } from "../context/public.ts";
import { squeeze, wordsOf } from "../text.ts";
import { editableText, previewed, withoutPreviews } from "./preview.ts";
import { canonical, choicesFor, variablesAt } from "./variables.ts";

export { showPreviews, withoutPreviews } from "./preview.ts";

const KINDS = new Map<string, TweakKind>([
  ["text", "text"],
  ["color", "color"],
  ["background-color", "color"],
  ["font-family", "font"],
  ["font-size", "length"],
  ["font-weight", "weight"],
  ["width", "length"],
  ["height", "length"],
  ["padding", "length"],
  ["margin", "length"],
  ["gap", "length"],
  ["border-radius", "length"],
]);
const MAX_CHOICES = 80;

function valueOf(element: Element, property: string, kind: TweakKind): string {
  if (kind !== "text") {
    return canonical(element, kind, getComputedStyle(element).getPropertyValue(property));
  }
  const words = editableText(element).map((text) => text.data);
  return oneLine(words.join(""), 2000);
}

function hasEffect(element: Element, property: string): boolean {
  const { display } = getComputedStyle(element);
  if (property === "text") return editableText(element).length > 0;
  if (property === "gap") return /flex|grid/.test(display);
  return !/^(width|height)$/.test(property) || display !== "inline" || element.matches("img,svg");
}

/** What the controls show for an element that has these tweaks. Measuring restyles the page. */
export function tweakFields(element: Element, tweaks: Tweak[]): TweakField[] {
  return withoutPreviews(() => {
    const variables = variablesAt(element);
    const offered = [...KINDS].filter(([property]) => hasEffect(element, property));
    return offered.map(([property, kind]) => ({
      from: valueOf(element, property, kind),
      ...tweaks.find((tweak) => tweak.property === property),
      property,
      kind,
      choices: choicesFor(element, property, kind, variables).slice(0, MAX_CHOICES),
    }));
  });
}

/** A mark's tweaks after an action. Keep them on the mark, and pass them to `showPreviews`. */
export function tweaked(element: Element, tweaks: Tweak[], action: TweakAction): Tweak[] {
  const { property } = action;
  const kind = KINDS.get(property);
  const others = tweaks.filter((tweak) => tweak.property !== property);
  if (!kind || action.to === undefined) return others;

  return withoutPreviews(() => {
    const choices = choicesFor(element, property, kind, variablesAt(element));
    const typed = oneLine(action.to ?? "", 2000);
    const named = choices.find(([name]) => typed === name || typed === `var(${name})`);
    const value =
      named?.[1] ?? (kind === "length" ? typed.replace(/(?<=\d)(?= |$)/g, "px") : typed);
    // Half-typed values leave the last whole one in place.
    if (kind !== "text" && (!CSS.supports(property, value) || value.includes("var(")))
      return tweaks;

    const from = valueOf(element, property, kind);
    const to = canonical(element, kind, value);
    const variable = (named ?? choices.find((choice) => choice[1] === to))?.[0];
    return to === from ? others : [...others, { property, from, to, variable }];
  });
}

/** Whether the page's own code gives an element a tweak's value. Call it without previews. */
export function holds(element: Element, { property, from, to }: Tweak): boolean {
  const kind = KINDS.get(property) ?? "length";
  const now = valueOf(element, property, kind);
  // Text is often spread over several elements by a fix, and then is not editable as one.
  if (kind === "text") return [now, wordsOf(element, 2000)].map(squeeze).includes(squeeze(to));
  return (
    now === to ||
    (now !== from &&
      now === previewed(element, property, to, () => valueOf(element, property, kind)))
  );
}
