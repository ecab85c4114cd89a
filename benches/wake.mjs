// Times Submit to an idle agent's next model request: from the key press in a real browser to the
// request that the real Claude Code or Codex sends to a scripted model. Set
// ANNOTATION_OVERLAY_BINARY to a release build, and run `npm ci --prefix tests/setup` first.
// Usage: node benches/wake.mjs [runs]

import { setTimeout as pause } from "node:timers/promises";
import { startAgentScene } from "../tests/setup/agents/scene.mjs";
import { median } from "./peers/measure.mjs";

const RUNS = Number(process.argv[2] ?? 9);
/** Long enough for the note's picture to be taken, as it is while a person types. */
const REST_MS = 1100;

for (const client of ["claude", "codex"]) {
  const scene = await startAgentScene(client);
  try {
    const { tab, model } = scene;
    await scene.openAgent();
    const times = [];
    for (let run = 0; run <= RUNS; run++) {
      await scene.showToolbar();
      await tab.find(".outlook", /Starts at once/);
      await tab.comment("#buy", `Note ${run}`);
      await pause(REST_MS);
      const start = performance.now();
      await tab.page.keyboard.press("Control+Enter");
      const woken = await model.next();
      times.push(Math.round(woken.at - start));
      const fetched = await scene.call(woken, "watch_annotations");
      (await scene.call(fetched, "clear_annotations")).say("Done.");
      await tab.gone("[role=toolbar]");
    }
    // A session's first turn also has the client's own start-up work.
    const [firstMs, ...later] = times;
    console.log(
      JSON.stringify({ client, firstMs, medianMs: median(later), worstMs: Math.max(...later) }),
    );
  } finally {
    await scene.machine.close();
  }
}
