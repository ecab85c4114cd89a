// Times `verify` from the agent's call to its answer, pictures included, on a page of 10,000
// elements. A tab that is behind another is really hidden. Set ANNOTATION_OVERLAY_BINARY to a
// release build.
// Usage: node benches/verify.mjs

import { setTimeout as pause } from "node:timers/promises";
import { startWorld } from "../tests/support/index.mjs";
import { median } from "./peers/measure.mjs";

const RUNS = 9;
/** Long enough for the browser's quota of two pictures a second, and for a tab to be hidden again. */
const REST_MS = 1100;
const FIXED = `<button class="danger">Remove</button>`;

function pageWith(marked) {
  const rows = Array.from({ length: 1250 }, (_, n) => {
    const button = n === 5 ? marked : `<button id=""><i></i>Delete</button>`;
    return `<tr><td><a>Order ${n}</a><td><b>Paid</b><td>${button}`;
  });
  return `<!doctype html><table>${rows.join("")}</table>`;
}

const world = await startWorld();
try {
  const pages = { "/": pageWith(`<button id="marked"><i></i>Delete</button>`) };
  const origin = await world.serve(pages);
  const agent = await world.agent();
  const tab = await (await world.browser({ realVisibility: true })).annotate(`${origin}/`);
  await tab.comment("#marked", "Say Remove");
  await tab.submit();
  const [{ id }] = (await agent.call("watch_annotations")).annotations;
  pages["/"] = pageWith(FIXED);
  await tab.page.locator("#marked").evaluate((button, html) => (button.outerHTML = html), FIXED);
  await pause(REST_MS);

  async function medianMs({ scrollY = 0, isHidden = false, width }) {
    await (isHidden ? tab.hide() : tab.show());
    await tab.page.evaluate((y) => scrollTo(0, y), scrollY);
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      await pause(REST_MS);
      if ((await tab.isHidden()) !== isHidden) throw new Error("The tab's visibility is wrong.");
      const start = performance.now();
      const result = await agent.call("verify", { annotationId: id, width });
      times.push(performance.now() - start);
      const picture = width ? result.afterPath : result.differencePath;
      if (result.verdict !== "changed" || !picture)
        throw new Error(`The check gave ${JSON.stringify(result)}.`);
    }
    return Math.round(median(times));
  }
  console.log(
    JSON.stringify({
      inViewMs: await medianMs({}),
      scrolledAwayMs: await medianMs({ scrollY: 9000 }),
      hiddenMs: await medianMs({ isHidden: true }),
      hiddenAtAnotherWidthMs: await medianMs({ isHidden: true, width: 375 }),
      inViewAtAnotherWidthMs: await medianMs({ width: 375 }),
    }),
  );
} finally {
  await world.close();
}
