// Asks a tab's frames of other origins. The browser skips those that we may not access.

import type { FrameApi, FrameHit, FrameSecrets } from "../shared/frame-hit.ts";
import type { Point } from "../wire.ts";

/** Runs in each frame. */
function callHere(method: keyof FrameApi, args: unknown[]): unknown {
  if (window === top) return null;
  const api = Reflect.get(globalThis, Symbol.for("annotation-overlay.frame"));
  return api ? api[method](...args) : "absent";
}

/** The answers of the frames that have one. */
async function askFrames<M extends keyof FrameApi>(
  tabId: number,
  method: M,
  ...args: Parameters<FrameApi[M]>
): Promise<unknown[]> {
  const runInFrames = () =>
    chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: callHere,
      args: [method, args],
      injectImmediately: true,
    });
  let answers = await runInFrames();
  const frameIds = answers
    .filter(({ result }) => result === "absent")
    .map(({ frameId }) => frameId);
  if (frameIds.length > 0) {
    const target = { tabId, frameIds };
    await chrome.scripting.executeScript({
      target,
      files: ["frame-hit-test.js"],
      injectImmediately: true,
    });
    answers = await runInFrames();
  }
  return answers.map(({ result }) => result).filter((result) => result && result !== "absent");
}

/** The element at a point in one of a tab's frames. */
export async function hitTest(
  tabId: number,
  path: string,
  at: Point,
): Promise<FrameHit | undefined> {
  return (await askFrames(tabId, "hitTest", path, at))[0] as FrameHit | undefined;
}

export async function secretsInFrames(tabId: number): Promise<FrameSecrets[]> {
  return (await askFrames(tabId, "secrets")) as FrameSecrets[];
}
