// Typed calls in both directions over a runtime port, which pages cannot access.

import type { Outcome } from "../wire.ts";
import { sleep } from "./async.ts";
import { AppError, outcomeOf, PendingCalls } from "./errors.ts";

type Method = (...args: unknown[]) => unknown;
type Arguments<F> = F extends (...args: infer A) => unknown ? A : never;
type Result<F> = F extends (...args: never[]) => infer R ? Awaited<R> : never;

export type Handlers<Api> = {
  [K in keyof Api]: (...args: Arguments<Api[K]>) => Result<Api[K]> | Promise<Result<Api[K]>>;
};

export interface Peer<Api> {
  call<K extends keyof Api>(method: K, ...args: Arguments<Api[K]>): Promise<Result<Api[K]>>;
  /** A call whose result nobody awaits. A failure is logged. */
  notify<K extends keyof Api>(method: K, ...args: Arguments<Api[K]>): void;
}

type Message = { id: number; method: string; args: unknown[] } | { id: number; outcome: Outcome };

const RECONNECT_MS = 100;
const CLOSED = "The page was closed or reloaded before it answered. Try again.";

/** Calls wait, in order, until `handlers` is settled. */
export function peerOn<Theirs, Ours>(
  port: chrome.runtime.Port,
  handlers: Handlers<Ours> | Promise<Handlers<Ours>>,
): Peer<Theirs> {
  const pending = new PendingCalls();
  let open = true;
  let ready: Handlers<Ours> | undefined;
  void Promise.resolve(handlers).then((settled) => (ready = settled));
  const post = (message: Message) => {
    if (!open) throw new AppError("unavailable", CLOSED);
    port.postMessage(message);
  };
  port.onDisconnect.addListener(() => {
    // Reading `lastError` keeps the browser from logging it.
    void chrome.runtime.lastError;
    open = false;
    pending.failAll({ code: "unavailable", message: CLOSED });
  });
  port.onMessage.addListener(async (message: Message) => {
    if ("outcome" in message) return pending.settle(message.id, message.outcome);
    // Avoids an await when possible, since the message's user gesture would not survive it.
    const methods = (ready ?? (await handlers)) as Record<string, Method>;
    const outcome = await outcomeOf(message.method, () =>
      methods[message.method]!(...message.args),
    );
    if (open) post({ id: message.id, outcome });
  });
  return peerFrom((method, args) => pending.start((id) => post({ id, method, args })));
}

/**
 * Connects to the service worker, which the browser may stop at any time. Reconnects and repeats
 * unanswered calls, so each must be idempotent.
 */
export function connectToWorker<Theirs, Ours>(
  name: string,
  handlers: Handlers<Ours>,
  onOrphaned?: () => void,
): Peer<Theirs> {
  let peer: Peer<Record<string, Method>>;
  let port: chrome.runtime.Port | undefined;
  let connected: Promise<void>;
  const connect = () => {
    // The id goes when the extension is reloaded or removed.
    if (!chrome.runtime?.id) return onOrphaned?.();
    port = chrome.runtime.connect({ name });
    port.onDisconnect.addListener(() => {
      connected = sleep(RECONNECT_MS).then(connect);
    });
    peer = peerOn(port, handlers);
  };
  connected = Promise.resolve(connect());
  // In the back-forward cache, Chromium closes a page's ports without telling it. Firefox leaves
  // them open, so the worker would go on asking a page that is frozen.
  addEventListener("pagehide", (event) => event.isTrusted && event.persisted && port?.disconnect());
  addEventListener("pageshow", (event) => event.isTrusted && event.persisted && connect());

  return peerFrom(async (method, args) => {
    for (;;) {
      const attempt = connected;
      await attempt;
      try {
        return await peer.call(method, ...args);
      } catch (error) {
        if (attempt === connected) throw error;
      }
    }
  });
}

function peerFrom<Api>(send: (method: string, args: unknown[]) => Promise<unknown>): Peer<Api> {
  return {
    call: (method, ...args) => send(method as string, args) as Promise<never>,
    notify(method, ...args) {
      send(method as string, args).catch((error: Error) => {
        // Pages close all the time, and then nobody is left to notify.
        if (error.message !== CLOSED) console.error(`${String(method)} failed:`, error);
      });
    },
  };
}
