import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { centerOf, useFixture } from "./fixture.mjs";

const fixture = useFixture();
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const overlaps = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

test("nothing runs on a page until asked", async () => {
  const tab = await fixture.visit(`<h1>Title</h1>`);
  const scripts = [];
  tab.cdp.on(
    "Debugger.scriptParsed",
    ({ url }) => url.startsWith("chrome-extension:") && scripts.push(url),
  );
  await tab.cdp.send("Debugger.enable");
  assert.deepEqual(scripts, []);
  await tab.open();
  assert.ok(scripts.some((url) => url.endsWith("/overlay.js")));
});

test("the toolbar can be dragged, and is there again on the next page", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  const home = centerOf(await tab.find(".grip"));
  const there = { x: 100, y: 300 };
  const isThere = (on) =>
    until(async () => Math.abs(centerOf(await on.find(".grip")).y - there.y) < 2);
  await tab.drag(home, there);
  await isThere(tab);
  await until(async () => (await fixture.stored("settings"))[0].dock.y < 1);
  const next = await fixture.annotate(`<h1>Next</h1>`);
  await isThere(next);
  await next.drag(there, { x: home.x, y: home.y + 50 });
  await until(async () => (await fixture.stored("settings"))[0].dock.y === 1);
});

test("neither the toolbar nor the card covers the target", async () => {
  const tab = await fixture.annotate(
    `<p id="it" style="position:fixed;inset:auto 40px 20px;background:tan">Cookies</p>`,
  );
  const target = await tab.rectOf("#it");
  await tab.clickOn({ x: target.x + 10, y: target.y + 10 });
  await tab.typing();
  await until(async () =>
    (await tab.all(".toolbar, .panel")).every((part) => !overlaps(part, target)),
  );
});

test("everything fits a viewport of 320 pixels", async () => {
  const tab = await fixture.visit(`<h1>Title</h1>`);
  await tab.page.setViewportSize({ width: 320, height: 568 });
  await tab.open();
  const fits = async (selector) => {
    await tab.find(selector);
    await until(async () =>
      (await tab.all(selector)).every(
        ({ x, y, w, h }) => x >= 0 && y >= 0 && x + w <= 320 && y + h <= 568,
      ),
    );
  };
  await tab.pick("h1");
  await fits(".panel");
  await tab.say("");
  await fits(".toolbar, .toolbar button, .pin");
  await tab.page.keyboard.press("?");
  await fits(".help");
});

/** Axe cannot see into a closed root, so it is handed this one. */
async function violations(tab) {
  return tab.inOverlay(async (root) => {
    Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
    await Promise.allSettled(
      root
        .getAnimations()
        .filter((one) => one.animationName !== "pulse")
        .map((one) => one.finished),
    );
    const { violations: found, passes } = await window.axe.run(root.host, { iframes: false });
    if (!passes.some(({ id }) => id === "button-name")) return ["nothing was checked"];
    return found.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  });
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async () => {
    const lines = ["a", "b", "c", "d", "e"];
    const tab = await fixture.visit(
      lines.map((id) => `<p id="${id}" style="width:99px;margin:50px">${id}</p>`).join(""),
    );
    await tab.page.emulateMedia({ colorScheme });
    await tab.page.evaluate(AXE);
    await tab.open();
    await tab.find(`[data-theme=${colorScheme}]`);
    assert.deepEqual(await violations(tab), []);
    for (const id of lines) {
      await tab.note(`#${id}`, id === "e" ? "" : id);
      await tab.page.keyboard.press("c");
    }
    await tab.page.keyboard.press("?");
    assert.deepEqual(await violations(tab), []);

    const [first, second, third] = await fixture.submit(tab);
    await fixture.agent.call("resolve", { annotationId: first.id, summary: "Done" });
    await fixture.agent.call("reply", { annotationId: second.id, message: "Which?" });
    await fixture.agent.call("acknowledge", { annotationId: third.id });
    await tab.find(".pill", /1 to check, 1 question/);
    assert.deepEqual(await violations(tab), []);
  });
}

test("with reduced motion nothing moves", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  await tab.note("h1");
  const [{ id }] = await fixture.submit(tab);
  await fixture.agent.call("acknowledge", { annotationId: id });
  await tab.find(".pin.working");
  const moving = () => tab.inOverlay((root) => root.getAnimations().length);
  assert.ok(await moving());
  await tab.page.emulateMedia({ reducedMotion: "reduce" });
  await until(async () => (await moving()) === 0);
});
