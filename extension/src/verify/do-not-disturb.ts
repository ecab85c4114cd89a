// Decides when an agent's request must not reload or scroll the page.

import { DIALOG, NAMED_LAYER } from "../page/layers.ts";
import { isIgnored, isShown, queryDeep, roots } from "../page/tree.ts";
import {
  FIELDS,
  hasRemovedInput,
  hasUnsavedInput,
  hasUnsavedWork,
  mayHaveUnsavedInput,
} from "./form-edits.ts";

const SURELY_OPEN = `${DIALOG}, :popover-open, :is(select, input):open,
  :is([role=combobox], [aria-haspopup=listbox], [aria-haspopup=menu])[aria-expanded=true]`;
/** Sidebars, menu bars and plain lists have these roles and names too. */
const MAYBE_OPEN = `[role=menu], [role=listbox], ${NAMED_LAYER}`;
const NAVIGATION = "nav, [role=navigation]";

/** A closed drawer often just waits beyond an edge, or is transparent. */
function isVisible(layer: Element): boolean {
  if (isIgnored(layer) || !isShown(layer)) return false;
  const { left, right, top, bottom } = layer.getBoundingClientRect();
  const isFixed = getComputedStyle(layer).position === "fixed";
  return (
    layer.checkVisibility({ opacityProperty: true }) &&
    right > 0 &&
    left < innerWidth &&
    (!isFixed || (bottom > 0 && top < innerHeight))
  );
}

function floats(layer: Element): boolean {
  if (layer.matches(":is([role=menu], [role=listbox]):focus-within")) return true;
  const { position } = getComputedStyle(layer);
  if (!/fixed|absolute/.test(position)) return false;
  const isSidebar =
    position === "fixed" && (layer.closest(NAVIGATION) ?? layer.querySelector(NAVIGATION));
  // Arrows and empty containers are named after what they belong to.
  return (
    !isSidebar &&
    !!((layer as HTMLElement).innerText?.trim() || layer.querySelector(FIELDS)?.checkVisibility())
  );
}

/** Why the page may be neither reloaded nor scrolled now, if there is a reason. */
export function whyNotDisturb(busy: boolean): string | undefined {
  if (busy) return "the person is marking the page";
  const all = roots();
  const open = [...queryDeep(SURELY_OPEN, all), ...queryDeep(MAYBE_OPEN, all).filter(floats)];
  if (open.some(isVisible)) return "a dialog or menu is open";
  return whyNotLeave(all);
}

/** What the user has entered that leaving the page would lose, if anything. */
export function whyNotLeave(all = roots()): string | undefined {
  if (queryDeep(FIELDS, all).some(hasUnsavedInput) || hasRemovedInput())
    return "a form has been edited";
  if (hasUnsavedWork()) return "a canvas or a control has been edited";
  if (queryDeep<HTMLIFrameElement>("iframe", all).some(mayHaveUnsavedInput))
    return "the person has used an embedded frame";
  return undefined;
}
