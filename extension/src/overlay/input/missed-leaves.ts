// While the user marks, the page is not told that the pointer has left an element, so that its
// tooltip stays. It is told afterwards, or the tooltip would stay for good.

const LEAVING = /^(pointer|mouse)(out|leave)$/;

export class MissedLeaves {
  #types = new Map<EventTarget, Set<string>>();

  /** Call with each event that the page did not get. */
  record(event: Event): void {
    if (!LEAVING.test(event.type)) return;
    const target = event.composedPath()[0]!;
    this.#types.set(target, (this.#types.get(target) ?? new Set<string>()).add(event.type));
  }

  /** Call with the first `pointerover` since marking ended. */
  replay(over: PointerEvent): void {
    const missed = this.#types;
    this.#types = new Map();
    const entered = over.composedPath();
    const { clientX, clientY, pointerType, pointerId, target: relatedTarget } = over;
    for (const [target, types] of missed) {
      if (entered.includes(target)) continue;
      for (const type of types) {
        const bubbles = type.endsWith("out");
        const init = { clientX, clientY, pointerType, pointerId, relatedTarget };
        target.dispatchEvent(new PointerEvent(type, { ...init, bubbles, composed: bubbles }));
      }
    }
  }
}
