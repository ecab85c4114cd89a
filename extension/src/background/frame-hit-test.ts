import type { FrameHit } from "../shared/frame-hit.ts";
import type { Point } from "../wire.ts";

/** Runs in each frame. */
function hitTestHere(path: string, at: Point): FrameHit | null | "absent" {
  if (window === top) return null;
  const answer = Reflect.get(globalThis, Symbol.for("annotation-overlay.frame-hit-test"));
  return answer ? answer(path, at) : "absent";
}

/**
 * The element at a point in one of a tab's frames. The browser skips frames that we may not access.
 */
export async function hitTest(
  tabId: number,
  path: string,
  at: Point,
): Promise<FrameHit | undefined> {
  const runInFrames = () =>
    chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: hitTestHere,
      args: [path, at],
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
  return answers.flatMap(({ result }) => (result && result !== "absent" ? result : []))[0];
}
