// Runs in the page's world, where frameworks keep their debug data. It knows nothing of the
// user's feedback, and nothing that it says is trusted.

import { ANSWER, ASK, detailOf, emit } from "./events.ts";
import { MAX_FRAMES, type ProbedFrame } from "./frame.ts";
import { angular } from "./probe/angular.ts";
import { astro } from "./probe/astro.ts";
import { reportErrors } from "./probe/errors.ts";
import { preact } from "./probe/preact.ts";
import { react } from "./probe/react.ts";
import { solid } from "./probe/solid.ts";
import { svelte } from "./probe/svelte.ts";
import { vue } from "./probe/vue.ts";

/** Those that mark each element come first, since one page may hold several frameworks. */
const FRAMEWORKS = [react, svelte, preact, vue, angular, solid, astro];
const INSTALLED = Symbol.for("annotation-overlay.probe");

async function framesOf(element: Element): Promise<ProbedFrame[]> {
  for (const read of FRAMEWORKS) {
    try {
      // oxlint-disable-next-line no-await-in-loop -- the first framework with an answer wins
      const frames = await read(element);
      if (frames?.some((frame) => frame.file)) return frames.slice(0, MAX_FRAMES);
    } catch {
      // Debug data is private to each framework and may change shape. The search remains.
    }
  }
  return [];
}

async function answer(event: Event): Promise<void> {
  const element = event.composedPath()[0] as Element;
  emit(document, ANSWER + detailOf(event), JSON.stringify(await framesOf(element)));
}

if (!(INSTALLED in window)) {
  Object.defineProperty(window, INSTALLED, {});
  addEventListener(ASK, answer, true);
  reportErrors();
}
