// Each note has a picture of its own marks, from when they were made.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exported, output } from "../exchange/files.mjs";
import { readPng, until } from "../support/index.mjs";
import { around, RED, useFixture } from "./fixture.mjs";

const [GREEN, BLUE] = ["#00cc00", "#0000ff"];
const block = (id, color, more = "") =>
  `<div id="${id}" style="width:120px;height:60px;margin:30px;background:${color};${more}"></div>`;

const fixture = useFixture();

/** Waits until the latest draft's marks all have a picture other than `old`, and gives it. */
const pictured = (tab, old) =>
  until(async () => {
    const { marks = [] } = (await fixture.drafts(tab)).at(-1) ?? {};
    return marks.every(({ picture }) => picture && picture !== old) && marks[0]?.picture;
  }, "the picture");

/** How much of a mark's colour lies within a picture, apart from its pin. */
const inkIn = (path) => readPng(path).count(RED, undefined, 40) - 450;

/** Whether each of two blocks has an outline, in a picture that starts at the viewport's corner. */
async function outlined(tab, file, color) {
  const [picture, blocks] = [readPng(file), await Promise.all(["#one", "#two"].map(tab.rectOf))];
  return blocks.map(({ x, y, h }) => picture.count(color, { x, y: y + h, w: 60, h: 5 }) > 30);
}

test("a line that was scrolled away, and one in a dialog since closed, are in their pictures", async () => {
  const tab = await fixture.annotate(
    `${block("top", GREEN)}<div style="height:3000px"></div><dialog>${block("inside", BLUE)}</dialog>`,
  );
  await tab.page.keyboard.press("4");
  await tab.drag(...around(await tab.rectOf("#top"), -5));
  await pictured(tab);
  await tab.page.evaluate(() => (scrollTo(0, 2000), document.querySelector("dialog").showModal()));
  await tab.drag(...around(await tab.rectOf("#inside"), -5));
  await until(async () => (await fixture.drafts(tab))[1]?.marks[0].picture);
  await tab.page.evaluate(() => document.querySelector("dialog").close());
  await tab.submit();

  const { content } = await fixture.agent.result("watch_annotations");
  const notes = JSON.parse(content[0].text).annotations;
  for (const [index, color] of [GREEN, BLUE].entries()) {
    const { picturePath, cropPath } = notes[index];
    const caption = content.findIndex(({ text }) => text === `Note ${index + 1}`);
    const given = readPng(Buffer.from(content[caption + 1].data, "base64"));
    assert.ok(given.count(color) > 5000 && given.count(RED) > 500, "the image block");
    assert.ok(inkIn(picturePath) > 150, "the line");
    assert.equal(readPng(cropPath).count(RED), 0, "the crop is clean");
  }
  const file = await exported(fixture.world, "--all");
  const { picture } = file.notes.find(({ id }) => id === notes[0].id).marks[0];
  const { base64 } = file.pictures.find(({ id }) => id === picture);
  const exportAs = (format) => output(fixture.world, ["export", "--all", "--format", format]);
  assert.ok((await exportAs("html")).includes(base64));
  assert.ok((await exportAs("markdown")).includes(notes[0].picturePath));
});

test("a mark that left the view before the browser allowed a screenshot gets it when it is back", async () => {
  const tab = await fixture.annotate(`${block("top", GREEN)}<div style="height:3000px"></div>`);
  const worker = await fixture.browser.worker();
  await worker.evaluate(() => {
    const capture = chrome.tabs.captureVisibleTab;
    chrome.tabs.captureVisibleTab = (...all) => {
      if (!globalThis.isAllowed) return Promise.reject(new Error("MAX_CAPTURE_VISIBLE_TAB_CALLS"));
      chrome.tabs.captureVisibleTab = capture;
      return capture(...all).finally(() => (globalThis.isTaken = true));
    };
  });
  await tab.page.keyboard.press("2");
  await tab.drag(...around(await tab.rectOf("#top")));
  await tab.page.evaluate(() => scrollTo(0, 2000));
  await tab.gone("button.pin");
  await worker.evaluate(() => (globalThis.isAllowed = true));
  await until(() => worker.evaluate(() => globalThis.isTaken));
  await tab.page.evaluate(() => scrollTo(0, 0));
  await pictured(tab);
  const [{ picturePath, cropPath }] = await fixture.submit(tab);
  for (const path of [picturePath, cropPath]) assert.ok(readPng(path).count(GREEN) > 7000);
});

test("a small label's picture has the page around it, and no other note's marks", async () => {
  const tab = await fixture.annotate(`<a id="label">Home</a>${block("near", GREEN)}`);
  await tab.note("#near");
  await tab.page.keyboard.press("c");
  await tab.note("#label");
  const [, { picturePath, screenshotPath, color }] = await fixture.submit(tab);
  const picture = readPng(picturePath);
  assert.deepEqual([picture.width, picture.height], [640, 400]);
  assert.ok(picture.count(GREEN) > 7000 && picture.count(color) > 400);
  assert.equal(picture.count(RED), 0);
  assert.ok(readPng(screenshotPath).count(RED) > 400, "the whole page has both");
});

test("a picture follows the note's marks through adding, taking out and undo", async () => {
  const tab = await fixture.annotate(block("one", GREEN) + block("two", BLUE));
  const { keyboard } = tab.page;
  const marked = async (id) => {
    const [{ base64 }] = await fixture.stored("pictures", id);
    const [{ marks }] = await fixture.drafts(tab);
    return outlined(tab, Buffer.from(base64, "base64"), marks[0].color);
  };
  const toggle = async () => {
    await keyboard.down("Shift");
    await tab.clickOn("#two");
    await keyboard.up("Shift");
  };
  await tab.note("#one");
  const first = await pictured(tab);
  await toggle();
  const both = await pictured(tab, first);
  assert.deepEqual(
    [await marked(first), await marked(both)],
    [
      [true, false],
      [true, true],
    ],
  );
  await toggle();
  assert.deepEqual(await marked(await pictured(tab, both)), [true, false]);
  await tab.click("[role=toolbar] button", /^Undo/);
  await until(async () => (await pictured(tab)) === both, "the earlier picture");
});

test("a crop never holds another note's preview", async () => {
  const tab = await fixture.annotate(
    `<button id="one" style="background:${GREEN};border:0;padding:20px">One</button><button id="two">Two</button>`,
  );
  await tab.pick("#one");
  const panel = await tab.panel();
  await panel.getByRole("button", { name: "Adjust" }).click();
  await panel.locator(".tweaks").getByLabel("Fill", { exact: true }).fill(BLUE);
  const background = () =>
    tab.page.locator("#one").evaluate((one) => getComputedStyle(one).backgroundColor);
  await until(async () => (await background()) === "rgb(0, 0, 255)", "the preview");
  await panel.locator("textarea").first().press("Enter");
  await tab.gone(".panel");
  await tab.note("#two");
  const [, { cropPath }] = await fixture.submit(tab);
  assert.equal(readPng(cropPath).count(BLUE), 0);
  assert.ok(readPng(cropPath).count(GREEN) > 200);
});

test("Submit takes no screenshot, and a deleted note is not in the page's picture", async () => {
  const tab = await fixture.annotate(block("one", GREEN) + block("two", BLUE));
  await tab.note("#one");
  await tab.note("#two");
  await pictured(tab);
  await tab.page.keyboard.press("Delete");
  await tab.count("button.pin", 1);
  const worker = await fixture.browser.worker();
  await worker.evaluate(() => {
    const capture = chrome.tabs.captureVisibleTab;
    globalThis.shots = 0;
    chrome.tabs.captureVisibleTab = (...all) => (globalThis.shots++, capture(...all));
  });
  const [{ screenshotPath, color }] = await fixture.submit(tab);
  assert.equal(await worker.evaluate(() => globalThis.shots), 0);
  assert.deepEqual(await outlined(tab, screenshotPath, color), [true, false]);
});
