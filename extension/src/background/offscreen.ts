// Opens the offscreen document when a hidden tab's video is needed, and closes it when idle.

import type { StreamForWorker } from "../shared/messages.ts";
import { type Peer, peerOn } from "../shared/peer.ts";

/** Opening it takes longer than a check. This outlasts the longest request. */
const IDLE_MS = 120_000;

let connection: PromiseWithResolvers<Peer<StreamForWorker>> | undefined;
let idleTimer = 0;

const closeDocument = (): Promise<void> => chrome.offscreen.closeDocument().catch(() => {});

export function offscreenDocument(): Promise<Peer<StreamForWorker>> {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(closeDocument, IDLE_MS);
  if (connection) return connection.promise;
  const { promise, reject } = (connection = Promise.withResolvers());
  const justification = "To photograph a hidden tab that the user has opened to the overlay.";
  // An earlier worker's document may still be closing.
  closeDocument()
    .then(() =>
      chrome.offscreen.createDocument({
        url: "stream.html",
        reasons: ["USER_MEDIA"],
        justification,
      }),
    )
    .catch((error: unknown) => {
      connection = undefined;
      reject(error);
    });
  return promise;
}

export function serveOffscreen(port: chrome.runtime.Port): void {
  port.onDisconnect.addListener(() => (connection = undefined));
  connection?.resolve(peerOn<StreamForWorker, object>(port, {}));
}
