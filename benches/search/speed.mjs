// The time from asking the host where an element is to its answer, by search, on 10,000 files.
// Usage: ANNOTATION_OVERLAY_BINARY=target/release/annotation-overlay node benches/search/speed.mjs

import assert from "node:assert/strict";
import { draft, PAGE, startExtension } from "../../tests/core/extension.mjs";
import { startWorld } from "../../tests/support/index.mjs";

const FILES = 10_000;
const RUNS = 15;

/** About 4 KB, and full of the classes that the search looks for. */
function component(index) {
  const rows = Array.from(
    { length: 16 },
    (_, row) => `
      <li className="flex items-center gap-2 row-${index}-${row}" key={items[${row}].id}>
        <button type="button" className="btn primary" onClick={() => choose(items[${row}])}>
          Choose plan ${index}-${row}
        </button>
      </li>`,
  );
  return `export function List${index}({ items, choose }) {\n  return (\n    <ul>${rows.join("")}\n    </ul>\n  );\n}\n`;
}

const path = (index) => `src/area${index % 25}/part${index % 1000}/List${index}.tsx`;
const files = Array.from({ length: FILES }, (_, index) => [path(index), component(index)]);
const world = await startWorld();
const project = world.project("large", {
  ...Object.fromEntries(files),
  ".gitignore": "dist\n*.log\n",
});
const extension = await startExtension(world);
await extension.route(PAGE, project);

const times = [];
for (let run = 0; run < RUNS; run++) {
  const index = run * 613;
  const lineage = [
    {
      tag: "button",
      attributes: [
        ["type", "button"],
        ["class", "btn primary"],
      ],
      text: `Choose plan ${index}-7`,
    },
    { tag: "li", attributes: [["class", `flex items-center gap-2 row-${index}-7`]] },
    { tag: "ul" },
  ];
  const element = { ...draft("").marks[0].element, trail: { lineage } };
  const start = performance.now();
  const { candidates } = await extension.call("place", { url: PAGE, element });
  times.push(performance.now() - start);
  assert.equal(candidates[0].file, path(index));
}
await world.close();

times.sort((a, b) => a - b);
const megabytes = files.reduce((sum, [, text]) => sum + text.length, 0) / 1e6;
console.log(`${FILES} files, ${megabytes.toFixed(0)} MB, in the system's cache`);
console.log(`median ${times[RUNS >> 1].toFixed(0)} ms, best ${times[0].toFixed(0)} ms`);
