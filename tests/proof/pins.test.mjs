import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { buttonOf, table, useScene } from "./scene.mjs";

const scene = useScene();

function pinStandsBy(tab, selector) {
  return until(async () => {
    const [pin] = await tab.all("button.pin");
    const { y, height } = await tab.page.locator(selector).boundingBox();
    return pin && Math.abs(pin.y + pin.h / 2 - (y + height / 2)) <= height;
  }, `the pin by ${selector}`);
}

test("a pin keeps to its row through a hot update and a reload", async (t) => {
  const { tab } = await scene.noteOn(t, table(["Ada", "Ben", "Cleo", "Dev"]), buttonOf("Ben"));
  await pinStandsBy(tab, buttonOf("Ben"));
  await tab.update(table(["Dev", "Cleo", "Ada", "Ben"], "Remove"));
  await pinStandsBy(tab, buttonOf("Ben"));
  tab.fix(`<main>${table(["Ben", "Eli", "Ada"], "Drop")}</main>`);
  await tab.page.reload();
  await pinStandsBy(tab, buttonOf("Ben"));
});

test("a pin leaves a row that the framework has reused for another item", async (t) => {
  const { tab } = await scene.noteOn(t, table(["Ada", "Ben", "Cleo", "Dev"]), buttonOf("Ada"));
  await tab.page.evaluate(() => {
    const cells = [...document.querySelectorAll("td:first-child")];
    cells
      .map((cell) => cell.textContent)
      .toReversed()
      .forEach((name, at) => (cells[at].firstChild.data = name));
  });
  await pinStandsBy(tab, buttonOf("Ada"));
});

test("a pin without its element leaves the page and stays in the list, marked", async (t) => {
  const { tab } = await scene.noteOn(t, table(["Ada", "Ben", "Cleo"]), buttonOf("Ben"));
  await pinStandsBy(tab, buttonOf("Ben"));
  await tab.update(table(["Ada", "Cleo"]));
  await until(async () => (await tab.all("button.pin")).length === 0, "the pin to leave");
  await tab.press();
  await tab.ready();
  await tab.click("[role=toolbar] button", /notes/i);
  const entry = (await tab.panel()).getByRole("listitem").filter({ hasText: "Please fix this" });
  assert.match(await entry.innerText(), /not found|gone|lost|missing|not on/i);
});
