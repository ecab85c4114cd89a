import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng } from "../support/index.mjs";
import { useScene } from "./scene.mjs";

const scene = useScene();
const band = (id, color, height) =>
  `<div id="${id}" style="height: ${height}px; background: ${color}"></div>`;
const LONG = `<style>body { margin: 0 } html { scroll-behavior: smooth }</style>
  <div style="position: fixed; top: 0; width: 100px; height: 20px; background: #000000"></div>
  <div style="position: sticky; top: 0; margin-left: 200px; width: 100px; height: 20px; background: #ff00ff"></div>
  ${band("red", "#ff0000", 980)}${band("green", "#00ff00", 1000)}
  <div id="small" style="width: 120px; height: 50px; background: #0000ff"></div><p hidden>Later</p>`;

const capture = async (query) => readPng((await scene.agent.call("capture_page", query)).path);

test("the whole page is stitched, with what is fixed shown once, and scrolled back", async (t) => {
  const tab = await scene.open(t, LONG);
  await tab.page.evaluate(() => scrollTo({ top: 300, behavior: "instant" }));
  const picture = await capture({ url: tab.url, fullPage: true });
  assert.equal(picture.height, 2050);
  assert.equal(picture.count("#ff0000"), picture.width * 980);
  assert.equal(picture.count("#00ff00"), picture.width * 1000);
  assert.deepEqual([picture.count("#000000"), picture.count("#ff00ff")], [2000, 2000]);
  assert.equal(await tab.scrollY(), 300);
});

test("an app that scrolls in a panel is captured whole, with what is around it once", async (t) => {
  const tab = await scene.open(
    t,
    `<body style="margin: 0; height: 100vh; display: grid; grid: 40px 1fr 30px / 200px 1fr">
    <header style="grid-column: span 2; background: #000000"></header>
    <nav><div style="height: 50px; background: #ff00ff"></div></nav>
    <main style="overflow: auto; scrollbar-width: none">
      ${band("red", "#ff0000", 900)}${band("green", "#00ff00", 1000)}</main>
    <footer style="grid-column: span 2; background: #0000ff"></footer>`,
  );
  const main = tab.page.locator("main");
  await main.evaluate((panel) => (panel.scrollTop = 300));
  const picture = await capture({ url: tab.url, fullPage: true });
  const { width, height } = picture;
  assert.equal(height, 1970);
  assert.deepEqual(
    ["#ff0000", "#00ff00", "#ff00ff", "#0000ff", "#000000"].map((color) => picture.count(color)),
    [(width - 200) * 900, (width - 200) * 1000, 200 * 50, width * 30, width * 40],
  );
  assert.equal(await main.evaluate((panel) => panel.scrollTop), 300);
});

test("an element is cut out exactly, out of view or taller than the viewport", async (t) => {
  const tab = await scene.open(t, LONG);
  const small = await capture({ url: tab.url, selector: "#small" });
  assert.deepEqual([small.width, small.height, small.count("#0000ff")], [120, 50, 6000]);
  const tall = await capture({ url: tab.url, selector: "#green" });
  assert.deepEqual([tall.height, tall.count("#00ff00")], [1000, tall.width * 1000]);
  assert.equal(await tab.scrollY(), 0);
});

test("a selector reaches into a closed shadow root in a scaled frame", async (t) => {
  const inner = `<x-card><template shadowrootmode=closed>
    <p style='width: 200px; height: 100px; background: #00ff00'></template></x-card>`;
  const tab = await scene.open(
    t,
    `<iframe style="scale: .5; width: 400px; height: 200px; padding: 8px" srcdoc="${inner}"></iframe>`,
  );
  const picture = await capture({ url: tab.url, selector: "iframe >>> x-card >>> p" });
  assert.deepEqual([picture.width, picture.height, picture.count("#00ff00")], [100, 50, 5000]);
});

test("a capture that cannot be made says why", async (t) => {
  const { url } = await scene.open(t, `${LONG}<div id="endless" style="height: 99999px"></div>`);
  await assert.rejects(capture({ url, selector: "#none" }), /No element matches/);
  await assert.rejects(capture({ url, selector: "p[" }), /not a valid selector/);
  await assert.rejects(capture({ url, selector: "p" }), /not shown/);
  await assert.rejects(capture({ url, fullPage: true }), /screens long.*selector/);
});

test("the page is not scrolled under a person who is marking", async (t) => {
  const tab = await scene.open(t, LONG);
  await tab.page.mouse.click(400, 200);
  await tab.typing();
  await assert.rejects(capture({ url: tab.url, fullPage: true }), /person is marking/);
});
