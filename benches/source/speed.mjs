// The time from Submit to a waiting agent's result in a project of 10,000 files, for an element
// whose shared component has to be counted and whose words have to be searched for.
// Usage: ANNOTATION_OVERLAY_BINARY=target/release/annotation-overlay node benches/source/speed.mjs

import assert from "node:assert/strict";
import { PAGE } from "../../tests/core/extension.mjs";
import { BUTTON, noteOn, spell, startProject } from "../../tests/source/project.mjs";

const FILES = 10_000;
const RUNS = 15;

/** About 4 KB. Every one of them calls the shared button. */
function component(index) {
  const rows = Array.from(
    { length: 16 },
    (_, row) => `
      <li className="flex items-center gap-2 row-${index}-${row}" key={items[${row}].id}>
        <a className="btn primary" href="/plans/${row}" onClick={() => choose(items[${row}])}>
          Choose plan ${index}-${row}
        </a>
      </li>`,
  );
  return `import { Button } from "@/Button";
import { plans } from "@/plans";
export function List${index}({ items, choose }) {
  return (
    <ul>${rows.join("")}
      <Button size="sm">{plans[0].title}</Button>
    </ul>
  );
}\n`;
}

const path = (index) => `src/area${index % 25}/part${index % 1000}/List${index}.tsx`;
const plans = Array.from({ length: RUNS }, (_, run) => `{ title: "Choose offer ${run}" },`);
const { world, project, extension, elementOf } = await startProject(undefined, {
  ...Object.fromEntries(Array.from({ length: FILES }, (_, at) => [path(at), component(at)])),
  "package.json": "{}",
  "src/Button.jsx": BUTTON,
  "src/plans.ts": `export const plans = [\n${plans.join("\n")}\n];`,
});
const agent = await world.agent({ cwd: project });

const times = [];
for (let run = 0; run < RUNS; run++) {
  const tags = [
    ["src/Button.jsx", "<button"],
    [path(run * 613), "<Button"],
  ];
  const element = elementOf(tags, { tag: "button", text: `Choose offer ${run}` });
  element.trail = await extension.call("locate", { url: PAGE, probe: { trail: element.trail } });
  const watch = agent.call("watch_annotations", { timeoutSeconds: 30 });
  await agent.client.ping();
  const start = performance.now();
  await extension.submit(noteOn(element));
  const [{ id, source, textAt }] = (await watch).annotations;
  times.push(performance.now() - start);
  assert.deepEqual([source.definedAt.uses, spell(textAt)], [FILES, `src/plans.ts:${run + 2}`]);
  await agent.call("resolve", { annotationId: id, summary: "Measured" });
}
await world.close();

times.sort((a, b) => a - b);
console.log(`${FILES} files, in the system's cache`);
console.log(`median ${times[RUNS >> 1].toFixed(0)} ms, best ${times[0].toFixed(0)} ms`);
