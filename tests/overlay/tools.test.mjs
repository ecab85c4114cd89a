import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng } from "../support/index.mjs";
import { ADMIN_TEMPLATE, around, centerOf, RED, useFixture } from "./fixture.mjs";

const fixture = useFixture();

test("each of the six tools reaches the agent with its element, and shows in the picture", async () => {
  const tab = await fixture.annotate(ADMIN_TEMPLATE, "/index.html");
  const { page } = tab;
  const targets = {
    arrow: page.getByText("Generate Report"),
    circle: page.getByText("$40,000"),
    text: page.getByText("Earnings Overview"),
    freehand: page.getByText("Revenue Sources"),
    select: page.getByText("Pending Requests"),
    textsel: page.getByRole("heading", { name: "Dashboard" }),
  };
  const rects = {};
  for (const [type, target] of Object.entries(targets)) rects[type] = await tab.rectOf(target);
  const colors = [RED, "#4080f0", "#2ecc71", "#f1c40f", "#9b59b6"];
  const use = async (key, color) => {
    await page.keyboard.press(key);
    await tab.click(".swatch", color);
  };

  await use("1", /Red/);
  const head = centerOf(rects.arrow);
  await tab.drag({ x: head.x - 200, y: head.y - 10 }, head);
  await use("2", /Blue/);
  await tab.drag(...around(rects.circle));
  await page.keyboard.press("Enter");
  await tab.say("Show cents");
  await use("3", /Green/);
  await tab.note(targets.text, "Rename this");
  await use("4", /Yellow/);
  const [from, to] = around(rects.freehand);
  await tab.drag(from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }, from);
  await use("5", /Purple/);
  await tab.note(targets.select, "Too faint");
  await use("6", /Red/);
  const { x, y, w, h } = rects.textsel;
  await tab.drag({ x: x + 1, y: y + h / 2 }, { x: x + w - 1, y: y + h / 2 });
  await tab.say("Say Overview");
  const toolbar = await tab.find("[role=toolbar] .primary");
  await fixture.submit(tab);

  const read = await fixture.agent.call("read_annotations", { detail: "full" });
  const notes = read.annotations.toSorted((a, b) => a.number - b.number);
  assert.deepEqual(
    notes.map(({ type, comment, color }) => [type, comment ?? "", color]),
    [
      ["arrow", "", RED],
      ["circle", "Show cents", colors[1]],
      ["text", "Rename this", colors[2]],
      ["freehand", "", colors[3]],
      ["select", "Too faint", colors[4]],
      ["textsel", "Say Overview", RED],
    ],
  );
  const picture = readPng(read.screenshotPath);
  for (const { type, selector, color } of notes) {
    const isRight = await targets[type].evaluate(
      (element, found) => document.querySelector(found) === element,
      selector,
    );
    assert.ok(isRight, `${type} linked to ${selector}`);
    const [corner] = around(rects[type], 30);
    const area = { ...corner, w: rects[type].w + 60, h: rects[type].h + 60 };
    assert.ok(picture.count(color, area) > 40, `${type} is in the picture`);
  }
  assert.equal(picture.count("#4f46e5", toolbar, 4), 0, "the toolbar is not");
  assert.deepEqual(Object.keys(notes[0].position).toSorted(), ["end", "start"]);
  assert.ok(notes[1].region.selector);
  assert.ok(notes[3].position.points.length > 4);
  assert.equal(notes[5].selectedText, "Dashboard");
});
