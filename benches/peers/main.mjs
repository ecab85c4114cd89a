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
import { addedBytes } from "./scripts.mjs";
import { table } from "./table.mjs";

const DOCS = new URL("../../docs/performance.md", import.meta.url);
const { values } = parseArgs({
  options: { write: { type: "boolean" }, alone: { type: "boolean" } },
});

async function measure(product) {
  const world = await startWorld();
  try {
    const app = await startApp(world);
    // Vite goes on preparing its dependencies after its first answer.
    await sleep(IDLE_MS);
    return await product(world, app);
  } finally {
    await world.close();
  }
}

const ours = await measure(measureOurs);
const peer = values.alone
  ? undefined
  : {
      ...(await measure(measureAgentation)),
      scriptBytes: addedBytes("agentation"),
      reactGrabBytes: addedBytes("react-grab"),
    };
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
