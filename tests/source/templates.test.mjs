// Twins and wrappers in real Vue and Svelte apps. A line that ends in `is SELECTOR` is the source
// of that element.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startWorld } from "../support/index.mjs";
import { FRAMEWORKS, startApp } from "./frameworks.mjs";
import { spell } from "./project.mjs";

function casesOf(app) {
  return readdirSync(join(app, "src")).flatMap((file) =>
    readFileSync(join(app, "src", file), "utf8")
      .split("\n")
      .flatMap((line, at) => {
        const selector = /(?:<!--|\/\/) is (.*?)(?: -->)?$/.exec(line)?.[1];
        return selector ? [[selector, `apps/web/src/${file}:${at + 1}`]] : [];
      }),
  );
}

for (const name of ["Vue", "Svelte"]) {
  test(`${name}: look-alike tags and wrapped ones each get their own line`, async (t) => {
    const world = await startWorld(t);
    const { layers, command } = FRAMEWORKS.find((framework) => framework.name === name);
    const wrappers = `${name.toLowerCase()}-wrappers`;
    const app = await startApp(world, { layers: [...layers, wrappers], command });
    const agent = await world.agent({ cwd: app.project });
    const tab = await (await world.browser()).open(app.url);
    const cases = casesOf(app.app);
    assert.ok(cases.length >= 3);
    await tab.page.locator(cases[0][0]).waitFor();
    await tab.page.waitForLoadState("networkidle");
    await tab.page.addStyleTag({
      content: "p, button { display: block; margin: 24px; width: 200px }",
    });
    await tab.press();
    await tab.ready();
    for (const [selector] of cases) await tab.comment(selector, selector);
    await tab.submit();

    const { annotations } = await agent.call("watch_annotations", { timeoutSeconds: 30 });
    assert.deepEqual(
      annotations.map(({ comment, source }) => [comment, spell(source)]),
      cases,
    );
    const calls = annotations.flatMap(({ source }) => source.components ?? []);
    assert.ok(calls.every((call) => call.name !== "Panel"));
  });
}
