// When an agent's check must leave the page exactly as the person has it.

import { DIALOG } from "../page/layers.ts";
import { isIgnored, isShown, roots } from "../page/tree.ts";

const OPEN = `${DIALOG}, [role=menu], :popover-open`;
/** The browser sets these two once the person has changed a field and left it. */
const TOUCHED = ":user-valid, :user-invalid, input:focus, textarea:focus, [contenteditable]";

function holdsWork(field: Element): boolean {
  if (field.matches("[contenteditable]"))
    return field.matches(":read-write") && !!field.textContent.trim();
  // Outside a form, a checkbox or a list acts at once and has nothing left to lose.
  if (field.matches("select, [type=checkbox], [type=radio]")) {
    return field.matches("form :is(:user-valid, :user-invalid)");
  }
  return field.matches(":read-write, [type=file]") && (field as HTMLInputElement).value !== "";
}

/** Sidebars and menu bars use a menu's role too, but do not float. */
const isOpen = (layer: Element): boolean =>
  !isIgnored(layer) &&
  isShown(layer) &&
  layer.getBoundingClientRect().right > 0 &&
  (!layer.matches("[role=menu]") ||
    layer.matches(":focus-within") ||
    getComputedStyle(layer).position === "absolute");

/** Why the page may be neither reloaded nor scrolled now, if there is a reason. */
export function whyNotDisturb(busy: boolean): string | undefined {
  if (busy) return "the person is marking the page";
  const all = roots();
  const everywhere = (selector: string) =>
    all.flatMap((root) => [...root.querySelectorAll(selector)]);
  if (everywhere(OPEN).some(isOpen)) return "a dialog or menu is open";
  if (everywhere(TOUCHED).some(holdsWork)) return "a form has been edited";
  return undefined;
}
