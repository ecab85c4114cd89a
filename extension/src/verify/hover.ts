// The pointer often still rests on what was marked, whose hover styles would pass for changes.

import { finishTransitions } from "../page/restyle.ts";
import { lineageOf, queryDeep } from "../page/tree.ts";
import { drawn } from "./scrolling.ts";

const HOVERED = ":hover:not(html, body)";

/** How many calls of `withoutHover` are in force. A large page is slow to show that. */
let holding = 0;

export const isHovered = (element: Element): boolean =>
  holding === 0 &&
  lineageOf(element)
    .take(3)
    .some((box) => box.matches(HOVERED));

/**
 * Disables hover, and returns a function that restores it. Clicks are disabled too, so any pointer
 * input restores it.
 */
export async function withoutHover(): Promise<() => void> {
  // A stylesheet would have the browser match every element of the page again, twice.
  const holds = queryDeep(HOVERED).map((box) =>
    box.animate([{ pointerEvents: "none" }, { pointerEvents: "none" }], { fill: "forwards" }),
  );
  const ended = new AbortController();
  holding++;
  ended.signal.addEventListener("abort", () => holding--);
  const end = (): void => {
    ended.abort();
    for (const hold of holds) hold.cancel();
  };
  const options = { capture: true, passive: true, signal: ended.signal };
  for (const type of ["pointermove", "pointerdown", "wheel"]) addEventListener(type, end, options);
  addEventListener("transitionrun", ({ target }) => finishTransitions(target as Element), options);
  await drawn();
  return end;
}
