// After a reload the user goes on typing a comment before the overlay is back. These keys are held
// for it, in the isolated world, and the page does not get them.

type World = Record<symbol, (() => KeyboardEvent[]) | undefined>;

/** It is injected as source text, so it can use nothing from outside itself. */
export function holdKeys(): void {
  const [world, take] = [globalThis as unknown as World, Symbol.for("annotation-overlay keys")];
  if (world[take] || world[Symbol.for("annotation-overlay")]) return;
  const [keys, stop] = [[] as KeyboardEvent[], new AbortController()];
  // If the overlay never starts, the page gets its keys back.
  const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(20_000)]);
  const hold = (event: KeyboardEvent): void => {
    const { isTrusted, ctrlKey, metaKey, key } = event;
    if (!isTrusted || ctrlKey || metaKey || !/^(.|Backspace|Enter)$/u.test(key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    keys.push(event);
  };
  addEventListener("keydown", hold, { capture: true, signal });
  addEventListener("pointerdown", () => stop.abort(), { capture: true, signal });
  world[take] = () => (stop.abort(), keys.splice(0));
}

/** Stops holding keys, and returns those that were held. */
export function takeHeldKeys(): KeyboardEvent[] {
  return (globalThis as unknown as World)[Symbol.for("annotation-overlay keys")]?.() ?? [];
}
