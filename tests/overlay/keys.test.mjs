import assert from "node:assert/strict";
import { test } from "node:test";
import { startWorld, until } from "../support/index.mjs";
import { centerOf, pageOf, withGestures } from "./fixture.mjs";

const PAGE = pageOf(`\n<h1>Plans</h1>\n<button id="buy">Buy the yearly plan</button>\n<input>`);

async function start(t) {
  const world = await startWorld(t);
  const cwd = world.project("shop", { "index.html": PAGE });
  const [agent, browser] = [await world.agent({ cwd }), await world.browser()];
  const tab = withGestures(await browser.annotate(await world.serve({ "/": PAGE })));
  return { world, agent, browser, tab };
}

test("one key copies the file and line of the element under the pointer", async (t) => {
  const { tab } = await start(t);
  const { page } = tab;
  await tab.click(".destination");
  await (await tab.panel()).getByRole("radio", { name: /shop/ }).first().click();
  await tab.find(".project", /shop/);
  await page.keyboard.press("Escape");
  await tab.gone(".panel");

  const { x, y } = centerOf(await tab.rectOf("#buy"));
  await page.mouse.move(x, y);
  await page.keyboard.press("s");
  await tab.find(".toast", /^Copied index.html:4/);
  assert.deepEqual(await tab.all(".pin"), []);
  await page.keyboard.press("b");
  await page.click("input");
  await page.keyboard.press("Control+v");
  assert.equal(await page.inputValue("input"), "index.html:4");

  await page.hover("h1");
  await page.keyboard.press("Alt+s");
  await tab.find(".toast", /^Copied index.html:3/);
});

test("keys are changed and turned off on the status page, for open tabs and after a reload", async (t) => {
  const { world, browser, tab } = await start(t);
  const { keyboard } = tab.page;
  const status = await browser.status();
  const change = (name, key) =>
    status
      .getByRole("button", { name: new RegExp(`^${name}:`) })
      .click()
      .then(() => status.keyboard.press(key));
  await change("Box", "1");
  await status.getByText("That key is taken by “Arrow”").waitFor();
  await status.keyboard.press("x");
  await change("Submit", "Alt+Enter");
  await status.getByRole("button", { name: "Turn off: Arrow" }).click();

  await tab.page.bringToFront();
  await tab.find("[aria-keyshortcuts=X]", /Box/);
  await tab.page.reload();
  await tab.ready();
  await until(async () => (await tab.all("[aria-label=Arrow]:not([aria-keyshortcuts])")).length);
  await keyboard.type("x12");
  await keyboard.press("?");
  assert.doesNotMatch((await tab.find(".help", /BoxX/)).text, /Arrow/);
  await tab.find("[aria-pressed=true]", /Box/);
  await keyboard.type("?5");

  const agent = await world.agent();
  await tab.pick("h1");
  await keyboard.type("Not ");
  await keyboard.press("Control+Enter");
  await keyboard.type("yet");
  await keyboard.press("Alt+Enter");
  const { annotations } = await agent.call("watch_annotations");
  assert.deepEqual(
    annotations.map(({ comment }) => comment),
    ["Not yet"],
  );
});
