// How often the search alone names the file and line of an element in an open-source app. Every
// tag that its templates put in the body of its pages counts once. A second pass names the
// file, as Vue, Angular and Solid do, and counts the lines that are then stated, and stated wrongly.
// Usage: pip install -r benches/search/requirements.txt, then
//   node benches/search/accuracy.mjs [--misses] django datasette wagtail

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { draft, PAGE, startExtension } from "../../tests/core/extension.mjs";
import { startWorkbench } from "../../tests/proof/workbench.mjs";
import { startWorld } from "../../tests/support/index.mjs";

const { values: options, positionals: apps } = parseArgs({
  options: { misses: { type: "boolean" } },
  allowPositionals: true,
});

/** Each tag's true place, and the trail of the first element that it made. */
async function elementsOf(pages) {
  const workbench = await startWorkbench(
    join(import.meta.dirname, "../../extension/src/page/source/sketch.ts"),
  );
  const elements = new Map();
  for (const html of pages) {
    const page = await workbench.show("");
    const found = await page.evaluate((text) => {
      const { body } = new DOMParser().parseFromString(text, "text/html");
      const tags = body.querySelectorAll("[data-truth]:not(script, template, link, style, svg *)");
      return [...tags].map((tag) => [tag.dataset.truth, globalThis.api.sketchOf(tag)]);
    }, html);
    for (const [truth, trail] of found) if (!elements.has(truth)) elements.set(truth, trail);
  }
  await workbench.close();
  return elements;
}

/** The notes that an agent gets, if each element has the frames that `framesFor` gives. */
async function notesFor(folder, elements, framesFor) {
  const world = await startWorld();
  const project = world.project("app");
  cpSync(folder, project, { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
  const extension = await startExtension(world);
  await extension.route(PAGE, project);
  const agent = await world.agent({ cwd: project });
  const notes = [...elements].map(([truth, trail]) => {
    const note = draft(truth);
    note.marks[0].element.trail = { ...trail, frames: framesFor(truth) };
    return note;
  });
  await extension.submit(notes);

  const read = [];
  let cursor;
  do {
    const page = await agent.call("read_annotations", { cursor });
    read.push(...page.annotations);
    cursor = page.nextCursor;
  } while (cursor);
  await world.close();
  return read;
}

const table = {};
for (const app of apps) {
  const render = [join(import.meta.dirname, "render.py"), app];
  const { project, pages } = JSON.parse(execFileSync("python3", render, { maxBuffer: Infinity }));
  const elements = await elementsOf(pages);
  const counts = {
    "file first": 0,
    "line first": 0,
    "file in top 3": 0,
    "line right": 0,
    "line wrong": 0,
  };
  for (const note of await notesFor(project, elements, () => [])) {
    const { comment: truth, sourceCandidates: candidates = [] } = note;
    const places = candidates.map(({ file, line }) => `${file}:${line}`);
    const rank = candidates.findIndex(({ file }) => truth.startsWith(`${file}:`));
    counts["file first"] += rank === 0;
    counts["line first"] += places[0] === truth;
    counts["file in top 3"] += rank >= 0;
    if (options.misses && rank !== 0)
      console.log(truth, JSON.stringify(elements.get(truth).lineage[0]), places[0], rank);
  }
  const fileOf = (truth) => [{ file: truth.split(":")[0] }];
  for (const { comment: truth, source } of await notesFor(project, elements, fileOf)) {
    if (!source?.line) continue;
    const isRight = `${source.file}:${source.line}` === truth;
    counts[isRight ? "line right" : "line wrong"]++;
    if (options.misses && !isRight) console.log("Stated", source.line, "for", truth);
  }
  const share = ([name, count]) => [name, `${((100 * count) / elements.size).toFixed(1)}%`];
  table[app] = {
    pages: pages.length,
    elements: elements.size,
    ...Object.fromEntries(Object.entries(counts).map(share)),
  };
}
console.table(table);
