// Has a request answered by a copy of a page. See content/copy-frames.ts.

import { sleep } from "../shared/async.ts";
import { AppError } from "../shared/errors.ts";
import { randomId } from "../shared/ids.ts";
import type { CopyForWorker, CopyRequest, WorkerForOverlay } from "../shared/messages.ts";
import { type Peer, peerOn } from "../shared/peer.ts";
import type { View } from "../wire.ts";
import type { ContentScript } from "./content-scripts.ts";

/** A dev server may reload a page while it starts, and a redirect may lead to a second document. */
const MAX_LOADS = 4;
const GUARD = "copy-guard.js";
const CONNECT_MS = 5000;

interface Connection {
  copy: Peer<CopyForWorker>;
  isOpen: boolean;
}

/** The copies whose script is about to connect, by id. */
const expected = new Map<string, { script: ContentScript; accept(connection: Connection): void }>();

/** Rejects with `notLoaded` if the page cannot be loaded in a frame, or goes elsewhere. */
export async function askCopy(
  script: ContentScript,
  view: View & { url: string },
  request: CopyRequest,
  deadline: number,
): Promise<unknown> {
  const id = randomId();
  await chrome.scripting.executeScript({ ...into(script.tabId, 0), files: [GUARD], world: "MAIN" });
  await script.overlay.call("openCopy", id, view, deadline);
  try {
    for (let loads = 0; loads < MAX_LOADS; loads++) {
      await script.overlay.call("copyStarted", id);
      const connection = await connect(script, id);
      try {
        if (connection) return await connection.copy.call("answer", request, view.url, deadline);
      } catch (error) {
        if (connection?.isOpen) throw error;
      }
    }
    throw new AppError("notLoaded", "The page kept reloading when it was loaded in a frame.");
  } finally {
    script.overlay.notify("closeCopy", id);
  }
}

/** Gives nothing if the document goes meanwhile. */
async function connect(script: ContentScript, id: string): Promise<Connection | undefined> {
  const { promise, resolve } = Promise.withResolvers<Connection>();
  expected.set(id, { script, accept: resolve });
  try {
    await inject(script.tabId, id);
    return (await Promise.race([promise, sleep(CONNECT_MS)])) ?? undefined;
  } catch {
    return undefined;
  } finally {
    expected.delete(id);
  }
}

const into = (tabId: number, frameId: number) => ({
  target: { tabId, frameIds: [frameId] },
  injectImmediately: true,
});

async function inject(tabId: number, id: string): Promise<void> {
  const frames = await chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    func: (wanted: string) => (frameElement as HTMLElement | null)?.dataset.copy === wanted,
    args: [id],
    injectImmediately: true,
  });
  const copy = into(tabId, frames.find(({ result }) => result)!.frameId);
  await chrome.scripting.executeScript({ ...copy, files: [GUARD, "probe.js"], world: "MAIN" });
  await chrome.scripting.executeScript({ ...copy, files: ["copy.js"] });
}

/** A copy is of its tab's origin, so it may ask what the tab's overlay may. */
export function serveCopy(port: chrome.runtime.Port, id: string, tabId: number): void {
  const waiting = expected.get(id);
  if (waiting?.script.tabId !== tabId) return;
  // Added first, so that it is known to be closed when its pending calls fail.
  port.onDisconnect.addListener(() => (connection.isOpen = false));
  const copy = peerOn<CopyForWorker, WorkerForOverlay>(port, waiting.script.handlers);
  const connection = { copy, isOpen: true };
  waiting.accept(connection);
}
