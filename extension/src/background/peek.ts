import type { Sighting } from "../shared/peek.ts";
import type { Point } from "../wire.ts";

/** Runs in each frame. */
function askFrame(path: string, at: Point): Sighting | null | "absent" {
  if (window === top) return null;
  const answer = Reflect.get(globalThis, Symbol.for("annotation-overlay.peek"));
  return answer ? answer(path, at) : "absent";
}

/** What is at a point in one of a tab's frames. The browser leaves out those that we may not enter. */
export async function peek(tabId: number, path: string, at: Point): Promise<Sighting | undefined> {
  const ask = () =>
    chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: askFrame,
      args: [path, at],
      injectImmediately: true,
    });
  let answers = await ask();
  const frameIds = answers
    .filter(({ result }) => result === "absent")
    .map(({ frameId }) => frameId);
  if (frameIds.length > 0) {
    const target = { tabId, frameIds };
    await chrome.scripting.executeScript({ target, files: ["peek.js"], injectImmediately: true });
    answers = await ask();
  }
  return answers.flatMap(({ result }) => (result && result !== "absent" ? result : []))[0];
}
