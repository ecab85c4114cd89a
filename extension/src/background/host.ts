// The connection to the native host, with automatic reconnection.

import type { HostArguments, HostConnection, HostMethod } from "../shared/backend.ts";
import { AppError, PendingCalls } from "../shared/errors.ts";
import { Signal } from "../shared/signal.ts";
import {
  type AgentInfo,
  type Counts,
  type FromExtension,
  HOST_NAME,
  type HostAnswers,
  type HostCall,
  PROTOCOL,
  type ToExtension,
} from "../wire.ts";
import { Backoff } from "./backoff.ts";
import { framesOf, joinFrames } from "./chunks.ts";
import { browserId, browserName } from "./identity.ts";
import { reloadOnceFor } from "./upgrade.ts";

type Incoming<Type> = Extract<ToExtension, { type: Type }>;

/** A host that does not answer for this long is restarted. */
const HOST_TIMEOUT_MS = 60_000;
const INSTALL = "Run `annotation-overlay install` in a terminal.";

export const host = {
  connection: { state: "connecting" } as HostConnection,
  agents: [] as AgentInfo[],
  counts: { open: 0, questions: 0, toCheck: 0 } as Counts,
  onConnection: new Signal(),
  onAgents: new Signal(),
  onChanged: new Signal<[Incoming<"changed">]>(),
  onRequest: new Signal<[Incoming<"request">]>(),
};

const pending = new PendingCalls();
const backoff = new Backoff(connectHost);
let port: chrome.runtime.Port | undefined;
/** The host's own error message, which explains a disconnect better than the browser's. */
let hostError: string | undefined;

/** Does nothing if already connected. */
export async function connectHost(): Promise<void> {
  const browser = await browserId();
  if (port) return;
  hostError = undefined;
  port = chrome.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener(joinFrames(receive));
  port.onDisconnect.addListener(() => drop(explain(chrome.runtime.lastError?.message ?? "")));
  sendToHost({ type: "hello", protocol: PROTOCOL, browser, browserName: browserName() });
}

/** Does nothing while disconnected. */
export function sendToHost(message: FromExtension): void {
  for (const frame of framesOf(message)) port?.postMessage(frame);
}

export async function callHost<M extends HostMethod>(
  method: M,
  details: HostArguments<M>,
): Promise<HostAnswers[M]> {
  if (host.connection.state !== "connected") {
    const reason =
      host.connection.state === "down" ? host.connection.reason : "Still connecting. Try again.";
    throw new AppError("unavailable", reason);
  }
  const call = { ...details, method } as unknown as HostCall;
  const watchdog = setTimeout(
    drop,
    HOST_TIMEOUT_MS,
    "The program stopped answering. Restarting it.",
  );
  try {
    const answer = await pending.start((id) => sendToHost({ type: "call", id, call }));
    if (method === "submit" || method === "act") backoff.reset();
    return answer as HostAnswers[M];
  } finally {
    clearTimeout(watchdog);
  }
}

function receive(message: ToExtension): void {
  switch (message.type) {
    case "welcome":
      return welcome(message);
    case "agents":
      host.agents = message.agents;
      return host.onAgents.emit();
    case "changed":
      host.counts = message.counts;
      return host.onChanged.emit(message);
    case "request":
      return host.onRequest.emit(message);
    case "reply":
      return pending.settle(message.id, message.outcome);
    case "error":
      if (host.connection.state !== "connected") hostError = message.failure.message;
      return console.error(message.failure.message);
  }
}

function welcome({ protocol, version, build, counts }: Incoming<"welcome">): void {
  void reloadOnceFor(build);
  if (protocol > PROTOCOL) {
    return drop(`The extension is older than the program (${version}). ${INSTALL}`);
  }
  if (protocol < PROTOCOL) {
    return drop(`The program (${version}) is older than the extension. Update it. ${INSTALL}`);
  }
  host.counts = counts;
  host.connection = { state: "connected" };
  host.onConnection.emit();
}

function drop(reason: string): void {
  // A pending call may have crashed the host, so then the backoff keeps growing.
  if (host.connection.state === "connected" && pending.size === 0) backoff.reset();
  port?.disconnect();
  port = undefined;
  // The first disconnect is not shown as a failure, since reconnecting usually works.
  host.connection =
    host.connection.state === "connected" ? { state: "connecting" } : { state: "down", reason };
  host.agents = [];
  pending.failAll({ code: "unavailable", message: reason });
  host.onConnection.emit();
  backoff.schedule();
}

function explain(error: string): string {
  if (hostError) return hostError;
  if (/not found|no such/i.test(error)) return `This browser cannot find the program. ${INSTALL}`;
  if (/forbidden/i.test(error)) {
    return `The program is registered for another extension, or a policy blocks it. ${INSTALL}`;
  }
  return "The program stopped. Run `annotation-overlay doctor` in a terminal to see why.";
}
