// The event router stops every event before it reaches the shadow root, so our controls have no
// listeners. They register their behaviour here, and the router calls it.

import type { Point } from "../../wire.ts";

/** What happens between pressing the pointer and letting go. */
export interface Drag {
  move(at: Point): void;
  end?(at: Point): void;
  cancel?(): void;
}

interface Behaviour {
  press?(): void;
  drag?(from: Point): Drag | undefined;
  /** An arrow key, as a step of one. */
  nudge?(by: Point): void;
}

const behaviours = new WeakMap<Element, Behaviour>();

export function control<E extends Element>(element: E, behaviour: Behaviour): E {
  behaviours.set(element, behaviour);
  return element;
}

/** The behaviour of the nearest enclosing control that has one. */
export function behaviourOf<K extends keyof Behaviour>(
  element: Element | null,
  kind: K,
): Behaviour[K] {
  if (!element || element.ariaDisabled === "true") return undefined;
  return behaviours.get(element)?.[kind] ?? behaviourOf(element.parentElement, kind);
}
