import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startWorld } from "../support/index.mjs";
import { casesOf, editComponent } from "./cases.mjs";
import { FRAMEWORKS, hydrated, startApp } from "./frameworks.mjs";

/** Gives each element a corner of its own to click. */
const SPACIOUS = `[data-case], table, tbody, td, [class^=kit-] { display: block; padding: 7px; width: auto; min-width: 300px }
  body { margin: 40vh 400px 60vh 40px }`;

/** Clicks `inset` pixels from each element's top right corner. Earlier pins cover their spot. */
async function markEach(tab, cases, inset) {
  await tab.page.addStyleTag({ content: SPACIOUS });
  await tab.press();
  await tab.ready();
  for (const { name, selector } of cases) {
    const element = tab.page.locator(selector).first();
    await element.evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 200));
    const { x, y, width } = await element.boundingBox();
    await tab.page.mouse.click(x + width - Math.min(inset, width - 4), y + 4);
    await tab.typing();
    await tab.page.keyboard.insertText(name);
    await tab.page.keyboard.press("Enter");
    await tab.gone("iframe[src*='frame.html']");
  }
  await tab.submit();
}

/** Marks the cases as a person would, and gives the source that the agent gets for each. */
async function sourcesOf(tab, agent, cases, inset) {
  await markEach(tab, cases, inset);
  const sources = new Map();
  while (sources.size < cases.length) {
    const { annotations } = await agent.call("watch_annotations", { timeoutSeconds: 30 });
    assert.ok(annotations.length > 0, `Only ${sources.size} of ${cases.length} notes came`);
    for (const { comment, source } of annotations) sources.set(comment, source);
  }
  const spell = (name, { file, line, column } = {}) => `${name} ${file}:${line}:${column}`;
  const [shared, own] = [true, false].map((is) =>
    cases.filter(({ name }) => (name === "card") === is),
  );
  assert.deepEqual(
    own.map(({ name }) => spell(name, sources.get(name))),
    own.map((expected) => spell(expected.name, expected)),
  );
  // The shop calls the card twice, so its source is the first call.
  for (const { name, file, line } of shared) {
    assert.deepEqual(sources.get(name).definedAt, { file, line, uses: 2 });
    assert.match(sources.get(name).code, /^<(Card|app-card) \w+="Stock"/);
  }
  return sources;
}

for (const framework of FRAMEWORKS) {
  test(`${framework.name}: each element leads to its line, also after a hot update`, async (t) => {
    const world = await startWorld(t);
    const app = await startApp(world, framework);
    const agent = await world.agent({ cwd: app.project });
    const tab = await (await world.browser()).open(app.url);
    await hydrated(tab.page, "[data-case=more]", framework.mark);

    const cases = casesOf(app);
    assert.ok(cases.length >= 20);
    const sources = await sourcesOf(tab, agent, cases, 30);
    const shop = cases.find(({ name }) => name === "main").file;
    const { name, file, line } = sources.get("more").components[0];
    assert.deepEqual([name, file], ["Counter", shop]);
    assert.match(
      readFileSync(join(app.project, file), "utf8").split("\n")[line - 1],
      /<(Counter|app-counter) /,
    );
    assert.equal(sources.get("library-field").components[0].name, "Field");

    // In Next.js, one is a server component and the other a client one.
    const edited = [];
    for (const component of ["card", "counter"]) {
      edited.push(editComponent(app, component));
      await hydrated(tab.page, `[data-case=added-to-${component}]`, framework.mark);
    }
    const moved = casesOf(app).filter((each) => edited.includes(each.file));
    await sourcesOf(tab, agent, moved, 90);
    t.diagnostic(`${cases.length} elements, and ${moved.length} after the update`);
  });
}
