// Times every tool, command and overlay action on a small input and a large one.
// Usage: node benches/scale/main.mjs [notes] [pages] [idle]

import { startWorld } from "../../tests/support/index.mjs";
import { wakeUps } from "./idle.mjs";
import { timeStore } from "./notes.mjs";
import { timePage } from "./pages.mjs";

const PARTS = {
  notes: {
    "10 notes": (world) => timeStore(world, 10),
    "100,000": (world) => timeStore(world, 1e5),
  },
  pages: {
    "100 elements": (world) => timePage(world, 100),
    "100,000": (world) => timePage(world, 1e5),
    "100 at 4K": (world) =>
      timePage(world, 100, ["--window-size=1920,1167", "--force-device-scale-factor=2"]),
  },
  idle: { "wake-ups in two minutes": wakeUps },
};

const figure = (value) =>
  value < 10 ? Number(value.toFixed(1)) : Math.round(value).toLocaleString("en");
const cell = (value) =>
  Array.isArray(value) ? `${figure(value[0])} (longest ${figure(value[1])})` : figure(value);

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const columns = [];
  for (const measure of Object.values(PARTS[name])) {
    const world = await startWorld();
    columns.push(await measure(world).finally(world.close));
  }
  const head = ["", ...Object.keys(PARTS[name])];
  const rows = Object.keys(columns[0]).map((row) => [row, ...columns.map((all) => cell(all[row]))]);
  for (const cells of [head, head.map(() => "---"), ...rows])
    console.log(`| ${cells.join(" | ")} |`);
  console.log();
}
