// Time and peak memory of `export` and `import`, at 10 and at 10,000 notes.
//
//   ANNOTATION_OVERLAY_BINARY=target/release/annotation-overlay node benches/exchange.mjs
//
// Each note has a thread and a 16 KB picture. Linux only: memory is read from /proc.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { picture } from "../tests/core/extension.mjs";
import { sample } from "../tests/exchange/files.mjs";
import { startWorld } from "../tests/support/index.mjs";

function writeNotes(file, count) {
  const [{ proof: _, screenshot: __, ...note }] = sample().notes;
  const { base64 } = picture({ width: 64, height: 64 });
  const list = (item) => {
    for (let n = 0; n < count; n++) appendFileSync(file, (n ? "," : "") + JSON.stringify(item(n)));
  };
  appendFileSync(file, '{"format":"annotation-overlay","version":1,"notes":[');
  list((n) => {
    const marks = [{ ...note.marks[0], crop: { ...note.marks[0].crop, picture: `p${n}` } }];
    return { ...note, id: `n${n}`, number: n + 1, url: `${note.url}${n % 50}`, marks };
  });
  appendFileSync(file, '],"pictures":[');
  list((n) => ({ id: `p${n}`, base64 }));
  appendFileSync(file, "]}");
}

async function measure(world, args, cwd) {
  const start = performance.now();
  const child = world.spawn(args, { cwd, stdio: "ignore" });
  let peak = 0;
  const look = () => {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    peak = Math.max(peak, Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0));
  };
  const looking = setInterval(look, 2);
  const [code] = await once(child, "exit");
  clearInterval(looking);
  assert.equal(code, 0);
  return { ms: Math.round(performance.now() - start), peakMB: Number((peak / 1024).toFixed(1)) };
}

const rows = [];
for (const notes of [10, 10_000]) {
  const world = await startWorld();
  const shop = world.project("shop", { "src/Buy.jsx": '<button className="primary">Buy</button>' });
  writeNotes(join(world.dir, "in.json"), notes);
  for (const [job, command, name] of [
    ["import", "import", "in.json"],
    ["import again", "import", "in.json"],
    ["export JSON", "export", "out.json"],
    ["export Markdown", "export", "out.md"],
    ["export HTML", "export", "out.html"],
  ]) {
    const file = join(world.dir, name);
    const result = await measure(world, [command, file], shop);
    rows.push({ notes, job, ...result, fileMB: Number((statSync(file).size / 1e6).toFixed(2)) });
  }
  await world.close();
}
console.table(rows);
