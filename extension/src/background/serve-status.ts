// Answers the status page.

import type { StatusForWorker, WorkerForStatus } from "../shared/messages.ts";
import { peerOn } from "../shared/peer.ts";
import { onStarted } from "./content-scripts.ts";
import { callHost, connectHost, host } from "./host.ts";
import { outbox, outboxLoaded, pendingItems, undelivered } from "./outbox.ts";
import { forgetOrigin, openedOrigins, tabsLoaded } from "./tabs.ts";

export function serveStatus(port: chrome.runtime.Port): void {
  const status = peerOn<StatusForWorker, WorkerForStatus>(port, {
    diagnose: () => callHost("diagnose", {}),
    forgetOrigin: (origin) => forgetOrigin(origin).then(show),
  });
  async function show(): Promise<void> {
    await Promise.all([tabsLoaded, outboxLoaded]);
    const { connection, agents, counts } = host;
    const origins = [...openedOrigins].toSorted();
    const [queued, cause] = [pendingItems().length, undelivered()?.cause];
    status.notify("show", { connection, agents, counts, queued, cause, origins });
  }
  const { onConnection, onAgents, onChanged } = host;
  for (const signal of [
    onConnection,
    onAgents,
    onChanged,
    outbox.onChanged,
    outbox.onSettled,
    onStarted,
  ]) {
    port.onDisconnect.addListener(signal.listen(show));
  }
  void show();
  void connectHost();
}
