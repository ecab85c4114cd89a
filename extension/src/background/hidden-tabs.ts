// A hidden tab draws nothing: its transitions stand still and its screenshots are old. While its
// video is captured it runs as if in view, so each agent's request captures it for that long.

import { createQueue, sleep } from "../shared/async.ts";
import type { ContentScript } from "./content-scripts.ts";
import { offscreenDocument } from "./offscreen.ts";

/** Requests come in bursts, and the page is told of each change of its visibility. */
const LINGER_MS = 500;

/** The tabs whose video is running, with how many requests use it. */
const captured = new Map<number, { users: number }>();
/** The browser refuses a tab's second video, so starts and stops must not overlap. */
const enqueue = createQueue();

export const isCaptured = (tabId: number): boolean => captured.has(tabId);

/** Whether the user can see a tab whose page says that it is visible. */
export async function isInView(tabId: number): Promise<boolean> {
  if (!isCaptured(tabId)) return true;
  const { active, windowId } = await chrome.tabs.get(tabId);
  return active && (await chrome.windows.get(windowId)).focused;
}

/**
 * Runs `work` with the tab drawing, if the browser allows that. If not, it stays hidden. The
 * capture ends at `deadline` at the latest, since a paused page never answers.
 */
export async function whileDrawing<T>(
  script: ContentScript,
  deadline: number,
  work: () => Promise<T>,
): Promise<T> {
  const capture = await acquire(script).catch(() => undefined);
  const working = work();
  if (capture) {
    void Promise.race([working.catch(() => {}), sleep(deadline - Date.now())])
      .then(() => sleep(LINGER_MS))
      .then(() => enqueue(() => release(script.tabId, capture)));
  }
  return working;
}

async function acquire({ tabId, overlay }: ContentScript): Promise<{ users: number } | undefined> {
  // Firefox has no such API.
  if (!chrome.tabCapture) return undefined;
  const view = await overlay.call("view");
  return enqueue(async () => {
    let capture = captured.get(tabId);
    if (!capture) {
      // A capture that has just stopped may not have reached the page yet.
      if (!view.isHidden && (await chrome.tabs.get(tabId)).active) return undefined;
      captured.set(tabId, (capture = { users: 0 }));
      try {
        const offscreen = await offscreenDocument();
        const streamId = await chrome.tabCapture.getMediaStreamId({ targetTabId: tabId });
        await offscreen.call("start", tabId, streamId, view);
        await preventSwitchTo(tabId);
      } catch (error) {
        await stop(tabId);
        throw error;
      }
    }
    capture.users++;
    return capture;
  });
}

async function release(tabId: number, capture: { users: number }): Promise<void> {
  if (--capture.users === 0) await stop(tabId);
}

async function stop(tabId: number): Promise<void> {
  await offscreenDocument()
    .then((offscreen) => offscreen.call("stop", tabId))
    .finally(() => captured.delete(tabId));
}

/**
 * A second after a capture starts, Chromium switches to that tab, unless the window's selection of
 * tabs has changed meanwhile. So this changes it and changes it back, with the same tab in front.
 */
async function preventSwitchTo(tabId: number): Promise<void> {
  const { active, highlighted, index, windowId } = await chrome.tabs.get(tabId);
  // It switches only within a window that has the focus, so a covered one is never raised.
  if (active) return;
  const selected = await chrome.tabs.query({ windowId, highlighted: true });
  // The first of them becomes the active one.
  const tabs = selected.toSorted((a, b) => +b.active - +a.active).map((tab) => tab.index);
  const changed = highlighted ? tabs.filter((other) => other !== index) : [...tabs, index];
  await Promise.all([changed, tabs].map((all) => chrome.tabs.highlight({ windowId, tabs: all })));
}

/** A fresh frame of a captured tab, as a PNG in base64. */
export async function frameOf({ tabId, overlay }: ContentScript): Promise<string> {
  const offscreen = await offscreenDocument();
  const [view] = await Promise.all([overlay.call("view"), overlay.call("setMarker", true)]);
  try {
    await offscreen.call("findMarker", tabId, view);
  } finally {
    await overlay.call("setMarker", false);
  }
  return offscreen.call("picture", tabId, view);
}
