// After a reload the user goes on typing a comment before the overlay is back. These keys are held
// for it, in the isolated world, and the worker gets a copy in case the page loads again.

import type { TabState } from "./backend.ts";
import { isSamePath } from "./page-path.ts";

type World = Record<symbol, (() => string) | undefined>;

/** Whether the user goes on typing at `url`. A draft follows a redirect, as to a sign-in page. */
export function keepsTyping(last: TabState, url: string): boolean {
  if (!last.card) return false;
  return last.isDraft
    ? new URL(last.url).origin === new URL(url).origin
    : isSamePath(last.url, url);
}

/**
 * `keys` are those that earlier pages held. It is injected as source text, so it can use nothing
 * from outside itself.
 */
export function holdKeys(keys: string): void {
  const [world, take] = [globalThis as unknown as World, Symbol.for("annotation-overlay keys")];
  if (world[take] || world[Symbol.for("annotation-overlay")]) return;
  const stop = new AbortController();
  // If the overlay never starts, the page gets its keys back.
  const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(20_000)]);
  let port: chrome.runtime.Port | undefined;
  const keep = (typed: string): void => {
    keys += typed;
    if (!port) {
      port = chrome.runtime.connect({ name: "keys" });
      port.onDisconnect.addListener(() => (port = undefined));
    }
    port.postMessage(keys);
  };
  const hold = (event: Event): void => {
    const { isTrusted, type, ctrlKey, metaKey, shiftKey, key } = event as KeyboardEvent;
    if (!isTrusted || ctrlKey || metaKey) return;
    event.stopImmediatePropagation();
    if (type === "beforeinput") {
      event.preventDefault();
      if (event.cancelable) keep((event as InputEvent).data ?? "");
    } else if (type === "keydown" && /^(.|Backspace|Enter)$/u.test(key)) {
      event.preventDefault();
      // An Enter that was typed blind must not send half a comment.
      keep({ Backspace: "\b", Enter: shiftKey ? "\n" : "" }[key] ?? key);
    }
  };
  for (const type of ["keydown", "keyup", "keypress", "beforeinput", "input"])
    addEventListener(type, hold, { capture: true, signal });
  addEventListener("pointerdown", () => stop.abort(), { capture: true, signal });
  world[take] = () => (stop.abort(), port?.disconnect(), keys);
}

/** Stops holding keys, and returns those that were held, if this page held any. */
export function takeHeldKeys(): string | undefined {
  return (globalThis as unknown as World)[Symbol.for("annotation-overlay keys")]?.();
}
