// Reads a key the same way on every layout.

import { hasModifier, IS_MAC } from "./keys.ts";

/**
 * A chord such as `Mod+Shift+Z`, `5` or `?`. Digits use the physical key, since AZERTY has them on
 * Shift. Letters use the typed character if it is Latin.
 */
export function chordOf(event: KeyboardEvent): string {
  const { key, code } = event;
  if (/^[?؟]$/.test(key)) return "?";
  const digit = code.match(/^Digit(\d)$/)?.[1];
  const isLatin = /^[ -~]+$/.test(key);
  const name = digit ?? (isLatin ? key : code.replace(/^Key/, ""));
  return [
    hasModifier(event) && "Mod",
    (IS_MAC ? event.ctrlKey : event.metaKey) && "Other",
    event.altKey && "Alt",
    event.shiftKey && !digit && "Shift",
    name.length === 1 ? name.toUpperCase() : name,
  ]
    .filter(Boolean)
    .join("+");
}

const MAC_NAMES: Record<string, string> = { Mod: "⌘", Alt: "⌥", Shift: "⇧" };

/** A chord's keys, as they are printed on this keyboard. */
export function capsOf(chord: string): string[] {
  return chord.split("+").map((key) => (IS_MAC && MAC_NAMES[key]) || key.replace("Mod", "Ctrl"));
}
