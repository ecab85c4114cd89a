// The pages whose overlay is running, and how one is brought to run.

import type { FrameForWorker, OverlayForWorker } from "../shared/messages.ts";
import type { Peer } from "../shared/peer.ts";
import { Refusal } from "../shared/refusal.ts";
import { Signal } from "./signal.ts";

export interface Page {
  tabId: number;
  origin: string;
  /** Known only to the overlay and to the frame that it made. */
  secret: string;
  overlay: Peer<OverlayForWorker>;
  frame?: Peer<FrameForWorker>;
}

/** By tab. */
export const pages = new Map<number, Page>();
export const onPage = new Signal<[Page]>();

const START_MS = 20_000;

export function pagesOf(origin: string): Page[] {
  return [...pages.values()].filter((page) => page.origin === origin);
}

export function unscriptable(): Refusal {
  return new Refusal(
    "unscriptable",
    "The browser lets no extension into this tab: it shows a browser page, an error, a store or " +
      "a PDF. Ask the person to switch to the web page, or call open_page.",
  );
}

/** The tab's overlay, which is injected if it is not running. */
export async function reach(tabId: number): Promise<Page> {
  const running = pages.get(tabId);
  if (running) return running;
  const started = nextPage(tabId);
  return Promise.race([started, inject(tabId).then(() => started)]);
}

/** The next overlay to start in a tab. */
export function nextPage(tabId: number): Promise<Page> {
  return new Promise((resolve, reject) => {
    const stop = onPage.listen((page) => {
      if (page.tabId !== tabId) return;
      stop();
      clearTimeout(timer);
      resolve(page);
    });
    const timer = setTimeout(() => {
      stop();
      reject(new Refusal("timeout", "The page did not finish loading. Reload it, and try again."));
    }, START_MS);
  });
}

/** Injecting twice is harmless. */
export async function inject(tabId: number): Promise<void> {
  const target = { tabId };
  const results = await Promise.all([
    chrome.scripting.executeScript({ target, func: () => document.contentType }),
    // The overlay works without source lines.
    chrome.scripting
      .executeScript({ target: { tabId, allFrames: true }, files: ["probe.js"], world: "MAIN" })
      .catch(() => {}),
    chrome.scripting.executeScript({ target, files: ["overlay.js"] }),
  ]).catch(() => undefined);
  // The overlay needs a document that is HTML, and not the PDF viewer's or a bare SVG.
  const type = results?.[0][0]?.result;
  if (!type || /pdf|svg|\/xml/.test(type)) throw unscriptable();
}
