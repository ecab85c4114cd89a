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
