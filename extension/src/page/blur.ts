// Focusing our iframe blurs the page's window, which makes Radix close its menus. The event router
// stops that event, but a window calls its listeners in the order they were added. So an already
// open menu is made to add its listener again. This runs in the page's world, to reach React.

/** Dispatched on the window once the event router listens. */
export const OVERLAY_LISTENS = "annotation-overlay-listens";

interface Effect {
  create(): unknown;
  next: Effect;
  /** React 19 keeps the cleanup here, and React 18 on the effect itself. */
  inst?: { destroy?: unknown };
  destroy?: unknown;
}

interface Fiber {
  return: Fiber | null;
  updateQueue: { lastEffect?: Effect | null } | null;
}

/** Runs those effects again, as React's strict mode does with all of them. */
export function requeueBlurListeners(): void {
  const fibers = new Set<Fiber>();
  for (const open of document.querySelectorAll(
    "[role=menu], [role=listbox], [data-state$=-open]",
  )) {
    let fiber: Fiber | null = Object.entries(open).find(([key]) =>
      key.startsWith("__reactFiber"),
    )?.[1];
    for (; fiber; fiber = fiber.return) fibers.add(fiber);
  }
  for (const { updateQueue } of fibers) {
    const last = updateQueue?.lastEffect;
    for (let effect = last?.next; effect; effect = effect === last ? undefined : effect.next) {
      const holder = effect.inst ?? effect;
      const isListening = /addEventListener\(.blur/.test(String(effect.create));
      if (!isListening || typeof holder.destroy !== "function") continue;
      holder.destroy();
      holder.destroy = effect.create();
    }
  }
}
