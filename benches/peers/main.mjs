// Started by `run`, inside a network namespace that has only loopback.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startWorld } from "../../tests/support/index.mjs";
import { measureAgentation } from "./agentation.mjs";
import { startApp } from "./app.mjs";
import { IDLE_MS } from "./measure.mjs";
import { measureOurs } from "./ours.mjs";
import { measureReads } from "./reads.mjs";
import { addedBytes } from "./scripts.mjs";
import { table } from "./table.mjs";

const DOCS = new URL("../../docs/performance.md", import.meta.url);
const { values } = parseArgs({
  options: { write: { type: "boolean" }, alone: { type: "boolean" } },
});

async function measure(products) {
  const world = await startWorld();
  try {
    const app = await startApp(world);
    // Vite goes on preparing its dependencies after its first answer.
    await sleep(IDLE_MS);
    const measured = [];
    for (const product of products) measured.push(await product(world, app));
    const reads = await measureReads(measured);
    return measured.map(({ rows }, index) => ({ ...rows, reads: reads[index] }));
  } finally {
    await world.close();
  }
}

const [ours, peer] = await measure(values.alone ? [measureOurs] : [measureOurs, measureAgentation]);
if (peer) {
  peer.scriptBytes = addedBytes("agentation");
  peer.reactGrabBytes = addedBytes("react-grab");
}
const machine = `Measured on ${cpus().length} cores (${cpus()[0].model}), Linux, Node ${process.versions.node}.`;
const text = `${table(ours, peer)}\n\n${machine}`;
console.log(text);
if (values.write) {
  const between = /(?<=<!-- peers -->\n)[^]*(?=\n<!-- end -->)/;
  writeFileSync(
    DOCS,
    readFileSync(DOCS, "utf8").replace(between, () => text),
  );
}
