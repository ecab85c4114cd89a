// A browser in a window, with keys and clicks that come from the X server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startDisplay } from "../support/display.mjs";
import { startWorld, until } from "../support/index.mjs";
import { pageOf } from "./fixture.mjs";

const PAGE = pageOf(`<input value="Größe 😀" autofocus><h1 style="height:400px">Title</h1>`);

test("the real Alt+A opens the overlay, and a comment takes a paste and an input method", async (t) => {
  const world = await startWorld(t);
  const xdotool = await startDisplay(world);
  // GTK's own input method composes a character from its code, after Ctrl+Shift+U.
  Object.assign(world.env, { GTK_IM_MODULE: "gtk-im-context-simple", LANG: "C.UTF-8" });
  const agent = await world.agent();
  const browser = await world.browser({ headless: false, args: ["--window-position=0,0"] });
  const tab = await browser.open(await world.serve({ "/": PAGE }));
  const window = await until(() => xdotool("search", "--onlyvisible", "--name", "Fixture").trim());
  const click = () => xdotool("mousemove", "--window", window, "400", "400", "click", "1");
  xdotool("windowfocus", "--sync", window);
  await tab.page.evaluate(() =>
    addEventListener("click", () => document.querySelector("input").select()),
  );
  await until(() => (click(), tab.page.$eval("input", (input) => input.selectionEnd > 0)));
  await tab.page.evaluate(() => addEventListener("copy", () => (window.copied = true)));
  xdotool("key", "ctrl+c");
  await tab.page.waitForFunction(() => window.copied);

  xdotool("key", "alt+a");
  await tab.ready();
  await until(
    async () => (
      xdotool("mousemove_relative", "1", "1"),
      (await tab.all(".feedback[aria-label=h1]")).length
    ),
  );
  xdotool("click", "1");
  await tab.typing();
  const panel = await tab.panel();
  const holds = (text) => until(async () => (await panel.inputValue("textarea")) === text, text);
  xdotool("key", "ctrl+v");
  await holds("Größe 😀");

  await panel.evaluate(() =>
    addEventListener("compositionend", ({ data }) => (window.composed = data)),
  );
  xdotool("key", "ctrl+shift+u", "6", "5", "e", "5", "Return");
  await holds("Größe 😀日");
  assert.equal(await panel.evaluate(() => window.composed), "日");
  xdotool("key", "o", "k");
  await holds("Größe 😀日ok");
  xdotool("key", "ctrl+Return");
  const { annotations } = await agent.call("watch_annotations");
  assert.deepEqual(
    annotations.map(({ tagName, comment }) => [tagName, comment]),
    [["h1", "Größe 😀日ok"]],
  );

  await tab.gone("[role=toolbar]");
  xdotool("key", "alt+a");
  await tab.find("[role=toolbar]");
});
