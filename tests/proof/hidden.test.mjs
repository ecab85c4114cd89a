// Without Playwright's focus emulation, so that a tab behind another is really hidden.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng, until } from "../support/index.mjs";
import { changesOf, useScene } from "./scene.mjs";

const scene = useScene({ realVisibility: true });

const BUTTON = `<button style="background: #c80000; transition: background .2s">Save</button>`;
const CARD = `<div id="card" style="width: 300px; padding: 20px; border: 1px solid #333">
  <h3 style="color: #d00">Plan</h3><a href="/">Thin blue words</a> and <small>small ones</small>
  <canvas width="40" height="40"></canvas></div>`;
const GREEN = "#00c800";
/** How far a channel can be off in a video. Pure blue is the furthest. */
const VIDEO_ERROR = 4;

const recolor = (tab) =>
  tab.page.evaluate((color) => (document.querySelector("button").style.background = color), GREEN);
const activeUrl = async () =>
  (await scene.browser.cdp.send("Target.getTargets", { filter: [{ type: "tab" }] })).targetInfos
    .filter(({ embedderData }) => embedderData?.tabActive)
    .map(({ url }) => url);

test("a transition in a hidden tab is finished, and photographed in its true colour", async (t) => {
  const { tab, verify } = await scene.noteOn(t, BUTTON, "button");
  await tab.hide();
  await recolor(tab);
  const result = await verify();
  assert.deepEqual(changesOf(result)["background-color"], ["rgb(200, 0, 0)", "rgb(0, 200, 0)"]);
  assert.ok(readPng(result.afterPath).count(GREEN, undefined, VIDEO_ERROR) > 1500);
  assert.equal(result.caveats, undefined);
  await until(tab.isHidden, "the capture to end");
});

test("a video frame alone is no change, but a change of pixels in it is", async (t) => {
  const { tab, verify } = await scene.noteOn(t, CARD, "#card");
  await tab.hide();
  const same = await verify();
  assert.deepEqual([same.verdict, same.changedPixels], ["unchanged", 0]);
  await tab.page.evaluate(() =>
    document.querySelector("canvas").getContext("2d").fillRect(9, 9, 6, 6),
  );
  assert.equal((await verify()).verdict, "changed");
});

test("a long capture shows each screen fresh, and leaves the person's tab in front", async (t) => {
  const colors = ["#ff0000", GREEN, "#0000ff", "#808080"];
  const bands = colors.map((color) => `<div style="height: 900px; background: ${color}"></div>`);
  const tab = await scene.open(t, `<style>body { margin: 0 }</style>${bands.join("")}`);
  await tab.hide();
  const { path } = await scene.agent.call("capture_page", { url: tab.url, fullPage: true });
  const picture = readPng(path);
  for (const [index, color] of colors.entries()) {
    const band = { x: 2, y: index * 900 + 4, w: 100, h: 892 };
    assert.equal(
      picture.count(color, band, VIDEO_ERROR),
      band.w * band.h,
      picture.at(band.x, band.y),
    );
  }
  await until(tab.isHidden, "the capture to end");
  assert.deepEqual(await activeUrl(), ["about:blank"]);
});

test("resolve proves a fix that a hidden tab got by a reload", async (t) => {
  const { tab, id, verify } = await scene.noteOn(t, BUTTON, "button");
  await tab.hide();
  tab.fix(BUTTON.replace("#c80000", GREEN));
  assert.ok(readPng((await verify({ reload: true })).afterPath).count(GREEN) > 1500);
  await until(tab.isHidden, "the capture to end");
  const { annotations } = await scene.agent.call("resolve", { annotationId: id, summary: "Green" });
  assert.match(annotations[0].proof, /styles changed/);
  assert.deepEqual(await activeUrl(), ["about:blank"]);
});

test("a minimised window gives a fresh picture, and stays minimised", async (t) => {
  const { tab, verify } = await scene.noteOn(t, BUTTON, "button");
  const { windowId } = await tab.cdp.send("Browser.getWindowForTarget");
  const setState = (windowState) =>
    scene.browser.cdp.send("Browser.setWindowBounds", { windowId, bounds: { windowState } });
  await setState("minimized");
  t.after(() => setState("normal"));
  await until(tab.isHidden);
  await recolor(tab);
  assert.ok(readPng((await verify()).afterPath).count(GREEN, undefined, VIDEO_ERROR) > 1500);
  // The browser would switch to the tab once a capture has lasted a second.
  await tab.page.addStyleTag({ content: "body { height: 2500px }" });
  await scene.agent.call("capture_page", { url: tab.url, fullPage: true });
  await until(tab.isHidden, "the capture to end");
  const { bounds } = await tab.cdp.send("Browser.getWindowForTarget");
  assert.equal(bounds.windowState, "minimized");
});

test("where the browser gives no video, the picture is taken when the person is back", async (t) => {
  const { tab, id, verify } = await scene.noteOn(t, BUTTON, "button");
  const proof = async () =>
    (await scene.agent.call("read_annotations")).annotations.find((note) => note.id === id).proof;
  // As in Firefox, which has no such API.
  const worker = await scene.browser.worker();
  await worker.evaluate(() => {
    globalThis.tabCapture = chrome.tabCapture;
    chrome.tabCapture = undefined;
  });
  t.after(() => worker.evaluate(() => void (chrome.tabCapture = globalThis.tabCapture)));
  await tab.hide();
  const result = await verify();
  assert.match(result.caveats.join(), /not visible.*when the person is back/);
  assert.match(await proof(), /pixels were not compared/);
  await recolor(tab);
  assert.equal(changesOf(await verify())["background-color"][1], "rgb(0, 200, 0)");
  await tab.page.evaluate(() => (document.querySelector("button").style.background = "#c80000"));
  await tab.show();
  await until(async () => (await proof()) === "Nothing changed.", "the check to be repeated");
});

test("a hidden tab that was not opened to the overlay stays out of reach", async (t) => {
  const opened = await scene.open(t, BUTTON);
  const closed = await scene.browser.open(`${opened.url}?other`);
  t.after(() => closed.page.close());
  await closed.hide();
  const url = closed.page.url();
  await assert.rejects(scene.agent.call("capture_page", { url }), /No tab that is open/);
  assert.equal(await closed.isHidden(), true);
});
