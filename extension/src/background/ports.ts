// Decides who may talk to the service worker. Pages and other extensions cannot connect at all,
// since nothing listens for external messages. The browser vouches for each sender's address.

import type { Role } from "../shared/messages.ts";
import { scripts } from "./content-scripts.ts";
import { serveOffscreen } from "./offscreen.ts";
import { serveCopy } from "./page-copy.ts";
import { serveFrame } from "./serve-frame.ts";
import { serveOverlay } from "./serve-overlay.ts";
import { serveStatus } from "./serve-status.ts";
import { openedTabs, tabsLoaded, updateTab } from "./tabs.ts";

export function acceptPort(port: chrome.runtime.Port): void {
  const { id, url, tab, frameId } = port.sender ?? {};
  if (id !== chrome.runtime.id || !url) return;
  const [role, secret] = port.name.split(":") as [Role, string?];
  const { protocol, pathname } = new URL(url);
  const ownPage = protocol === location.protocol ? pathname : undefined;
  if (tab?.id === undefined) {
    if (role === "stream" && ownPage === "/stream.html") serveOffscreen(port);
    return;
  }

  if (role === "overlay" && secret && !ownPage && frameId === 0) {
    void serveOverlay(port, secret, tab, url);
  } else if (role === "keys" && !ownPage && frameId === 0) {
    port.onMessage.addListener((keys: string) => void keepKeys(tab.id!, keys));
  } else if (role === "copy" && secret && !ownPage && frameId !== 0) {
    serveCopy(port, secret, tab.id);
  } else if (role === "frame" && secret && ownPage === "/frame.html") {
    serveFrame(port, secret, tab.id);
  } else if (role === "status" && ownPage === "/status.html" && frameId === 0) {
    serveStatus(port);
  }
}

/** Keeps what a loading page holds for its card. An overlay that has started reports it itself. */
async function keepKeys(tabId: number, keys: string): Promise<void> {
  await tabsLoaded;
  const last = openedTabs.get(tabId);
  if (last?.card && !scripts.has(tabId)) updateTab(tabId, { ...last, keys });
}
