// Reads what the user types into a tweak's field. The panel and the preview must agree on it.

import type { TweakField } from "./panel.ts";

type Subject = Pick<TweakField, "property" | "kind" | "choices">;

/** The CSS value, and the page's variable if one was named. Nothing if it is not valid. */
export function readValue(
  { property, kind, choices }: Subject,
  typed: string,
): { value: string; variable?: string } | undefined {
  const text = typed.trim();
  if (kind === "text") return { value: text };
  const named = choices.find(([name]) => text === name || text === `var(${name})`);
  const value = named?.[1] ?? (kind === "length" ? text.replace(/(?<=\d)(?= |$)/g, "px") : text);
  // `fill` and `stroke` also take the address of a gradient.
  const isValid = CSS.supports(property, value) && !/(var|url)\(/i.test(value);
  return isValid ? { value, variable: named?.[0] } : undefined;
}
