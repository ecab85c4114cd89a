// Times `verify` from the agent's call to its answer, pictures included, on a page of 10,000
// elements. Set ANNOTATION_OVERLAY_BINARY to a release build.
// Usage: node benches/verify.mjs

import { setTimeout as pause } from "node:timers/promises";
import { startWorld } from "../tests/support/index.mjs";
import { median } from "./peers/measure.mjs";

const RUNS = 9;
/** Long enough for the browser's quota of two pictures a second to be whole again. */
const REST_MS = 1100;

const rows = Array.from(
  { length: 1250 },
  (_, n) =>
    `<tr><td><a>Order ${n}</a><td><b>Paid</b><td><button id="${n === 5 ? "marked" : ""}"><i></i>Delete</button>`,
);
const world = await startWorld();
try {
  const origin = await world.serve({ "/": `<!doctype html><table>${rows.join("")}</table>` });
  const agent = await world.agent();
  const tab = await (await world.browser()).annotate(`${origin}/`);
  await tab.comment("#marked", "Say Remove");
  await tab.submit();
  const [{ id }] = (await agent.call("watch_annotations")).annotations;
  await tab.page.locator("#marked").evaluate((button) => {
    button.outerHTML = `<button class="danger">Remove</button>`;
  });
  await pause(REST_MS);

  async function medianMs(scrollY) {
    await tab.page.evaluate((y) => scrollTo(0, y), scrollY);
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      await pause(REST_MS);
      const start = performance.now();
      const { verdict, differencePath } = await agent.call("verify", { annotationId: id });
      times.push(performance.now() - start);
      if (verdict !== "changed" || !differencePath) throw new Error(`The check gave ${verdict}.`);
    }
    return Math.round(median(times));
  }
  console.log(
    JSON.stringify({ inViewMs: await medianMs(0), scrolledAwayMs: await medianMs(9000) }),
  );
} finally {
  await world.close();
}
