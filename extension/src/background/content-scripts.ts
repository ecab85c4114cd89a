// Tracks the running content scripts, and injects new ones.

import { sleep } from "../shared/async.ts";
import { AppError } from "../shared/errors.ts";
import type { FrameForWorker, OverlayForWorker } from "../shared/messages.ts";
import type { Peer } from "../shared/peer.ts";
import { Signal } from "../shared/signal.ts";
import { forgetTab, openTab } from "./tabs.ts";

export interface ContentScript {
  tabId: number;
  origin: string;
  /** Known only to the overlay and to the frame that it made. */
  secret: string;
  overlay: Peer<OverlayForWorker>;
  frame?: Peer<FrameForWorker>;
}

/** By tab. */
export const scripts = new Map<number, ContentScript>();
export const onStarted = new Signal<[ContentScript]>();
export const onStopped = new Signal<[ContentScript]>();

const START_MS = 20_000;
/** A page's process may get the activeTab grant late, or be replaced. */
const GRANT_WAIT_MS = 20;
const GRANT_RETRIES = 20;

export function scriptsOf(origin: string): ContentScript[] {
  return [...scripts.values()].filter((script) => script.origin === origin);
}

export function unscriptable(): AppError {
  return new AppError(
    "unscriptable",
    "The browser lets no extension into this tab: it shows a browser page, an error, a store or " +
      "a PDF. Ask the person to switch to the web page, or call open_page.",
  );
}

/** The tab's content script, which is injected if it is not running. */
export async function ensureScript(tabId: number): Promise<ContentScript> {
  const running = scripts.get(tabId);
  if (running) return running;
  const started = nextScript(tabId);
  return Promise.race([started, inject(tabId).then(() => started)]);
}

/** Records the tab as opened, unless injection fails. */
export function openAndInject(tabId: number, url: string, shown = false): Promise<ContentScript> {
  openTab(tabId, url, shown);
  return ensureScript(tabId).catch((error: unknown) => {
    forgetTab(tabId);
    throw error;
  });
}

/** The next content script to start in a tab. */
export function nextScript(tabId: number): Promise<ContentScript> {
  return new Promise((resolve, reject) => {
    const stop = onStarted.listen((script) => {
      if (script.tabId !== tabId) return;
      stop();
      clearTimeout(timer);
      resolve(script);
    });
    const timer = setTimeout(() => {
      stop();
      reject(new AppError("timeout", "The page did not finish loading. Reload it, and try again."));
    }, START_MS);
  });
}

/** Injecting twice is harmless. */
export async function inject(tabId: number, retries = GRANT_RETRIES): Promise<void> {
  const target = { tabId };
  const everyFrame = { tabId, allFrames: true };
  const [type, , overlay] = await Promise.allSettled([
    chrome.scripting.executeScript({ target, func: () => document.contentType }),
    // The overlay works without source lines, so this one may fail.
    chrome.scripting.executeScript({ target: everyFrame, files: ["probe.js"], world: "MAIN" }),
    chrome.scripting.executeScript({ target, files: ["overlay.js"] }),
  ]);
  if (
    type.status === "rejected" &&
    retries > 0 &&
    /request permission|was removed/.test(type.reason)
  ) {
    await sleep(GRANT_WAIT_MS);
    return inject(tabId, retries - 1);
  }
  if (type.status === "rejected" && /request permission/.test(type.reason)) {
    // Chromium does not repeat a tab's grant to a new process, as after a change of COOP headers.
    const advice = "Open the page in a new tab, and press the extension's button there.";
    throw new AppError("noPermission", `The browser withholds access to this tab. ${advice}`);
  }
  if (type.status === "rejected" || overlay.status === "rejected") throw unscriptable();
  // The overlay needs a document that is HTML, and not the PDF viewer's or a bare SVG.
  if (/pdf|svg|\/xml/.test(type.value[0]?.result ?? "")) throw unscriptable();
}
