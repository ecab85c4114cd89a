// Scores the shipped matcher in Chromium on seeded edits of real pages, beside a chain of id, path
// and content hash. Run `npm ci` here, in tests/ and in extension/ first.
// Usage: node benches/edits/run.mjs [--seed N] [--rounds N] [--sites REGEX] [--misses]

import { join } from "node:path";
import { parseArgs } from "node:util";
import { startWorkbench } from "../../tests/proof/workbench.mjs";
import { servePages } from "../../tests/support/pages.mjs";
import { AMBIGUOUS } from "./edits.js";

const SITES = {
  "startbootstrap-sb-admin-2": ["index", "tables", "cards", "buttons", "register"],
  "startbootstrap-creative/dist": ["index"],
  "startbootstrap-resume/dist": ["index"],
  "startbootstrap-sb-admin/dist": ["index"],
  "gentelella/dist": ["index", "orders", "form", "pricing_tables", "kanban", "landing"].map(
    (name) => `production/${name}`,
  ),
};

const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    rounds: { type: "string", default: "10" },
    sites: { type: "string", default: "" },
    misses: { type: "boolean" },
  },
});

const workbench = await startWorkbench(join(import.meta.dirname, "trials.js"));

async function trialsOn(folder, name) {
  const site = await servePages(join(import.meta.dirname, "node_modules", folder));
  const page = await workbench.open(`${site.origin}/${name}.html`);
  await page.waitForLoadState("networkidle");
  const numbers = [Number(options.seed), Number(options.rounds)];
  const trials = await page.evaluate((all) => globalThis.runTrials(...all), numbers);
  await page.close();
  site.close();
  for (const { edit, matcher, details } of trials.filter(
    (trial) => options.misses && trial.details,
  )) {
    console.log(`${matcher}: ${edit}, ${folder}/${name}`);
    for (const each of details) console.log(JSON.stringify(each));
  }
  return trials;
}

const results = [];
for (const [folder, names] of Object.entries(SITES).filter(([each]) => each.match(options.sites))) {
  for (const name of names) results.push(...(await trialsOn(folder, name)));
}
await workbench.close();

const count = (trials, method, outcome) =>
  trials.filter((trial) => trial[method] === outcome).length;
const percent = (part, whole) => Number(((100 * part) / whole.length).toFixed(2));
const rows = [...new Set(results.map(({ edit }) => edit))].map((edit) => {
  const trials = results.filter((trial) => trial.edit === edit);
  const cells = ["matcher", "chain"].flatMap((method) =>
    ["right", "wrong", "missed"].map((outcome) => [
      `${method} ${outcome}`,
      count(trials, method, outcome),
    ]),
  );
  return [edit, Object.fromEntries(cells)];
});
console.table(Object.fromEntries(rows));

const scored = results.filter(({ edit }) => edit !== AMBIGUOUS);
const [kept, deleted] = [false, true].map((is) =>
  scored.filter(({ isDeletion }) => isDeletion === is),
);
const allKept = results.filter(({ isDeletion }) => !isDeletion);
for (const method of ["chain", "matcher"]) {
  const summary = {
    method,
    trials: scored.length,
    foundPercent: percent(count(kept, method, "right"), kept),
    foundPercentWithAmbiguous: percent(count(allKept, method, "right"), allKept),
    deletionsSeenPercent: percent(count(deleted, method, "right"), deleted),
    wrongPercent: percent(count(scored, method, "wrong"), scored),
  };
  console.log(JSON.stringify(summary));
}
