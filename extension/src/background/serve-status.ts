// Answers the status page.

import type { StatusForWorker, WorkerForStatus } from "../shared/messages.ts";
import { peerOn } from "../shared/peer.ts";
import { callHost, connectHost, host } from "./host.ts";
import { outbox, outboxLoaded, outboxSize } from "./outbox.ts";
import { onPage } from "./pages.ts";
import { forgetOrigin, openedOrigins, tabsLoaded } from "./tabs.ts";

export function serveStatus(port: chrome.runtime.Port): void {
  const status = peerOn<StatusForWorker, WorkerForStatus>(port, {
    diagnose: () => callHost("diagnose", {}),
    forgetOrigin: (origin) => forgetOrigin(origin).then(show),
  });
  async function show(): Promise<void> {
    await Promise.all([tabsLoaded, outboxLoaded]);
    const { link, agents, counts } = host;
    const origins = [...openedOrigins].toSorted();
    status.tell("show", { link, agents, counts, queued: outboxSize(), origins });
  }
  const { onLink, onAgents, onChanged } = host;
  for (const signal of [onLink, onAgents, onChanged, outbox.onQueued, outbox.onSettled, onPage]) {
    port.onDisconnect.addListener(signal.listen(show));
  }
  void show();
  void connectHost();
}
