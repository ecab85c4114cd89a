import { hasModifier } from "../shared/keys.ts";

/** Whether an input method has the key. Safari ends the composition first, and leaves code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Enter that neither breaks the line nor ends a composition. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}

export function isPlainEnter(event: KeyboardEvent): boolean {
  return isEnter(event) && !hasModifier(event) && !event.altKey;
}
