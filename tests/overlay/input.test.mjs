import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { around, centerOf, useFixture } from "./fixture.mjs";

const fixture = useFixture();

/** It listens before the overlay does, in the capturing phase, on the window. */
const LISTENING = `<a id="link" href="?away">Away</a> <input id="field" autofocus> <p id="text">Some words</p>
  <script>
    heard = [];
    for (const type of "keydown keyup keypress input pointerdown mousedown click dblclick contextmenu".split(" "))
      addEventListener(type, (event) => heard.push(type + (event.key ?? "")), true);
  </script>`;

const heard = (tab) => tab.page.evaluate(() => window.heard.splice(0));
const isOn = (tab, name) => tab.find("[aria-pressed=true]", name);

test("the page hears no click or key while one marks, and all of them afterwards", async () => {
  const tab = await fixture.annotate(LISTENING);
  const { page } = tab;
  await page.keyboard.type("gk/ 2");
  await tab.drag(...around(await tab.rectOf("#text")));
  await page.keyboard.press("5");
  await tab.note("#link", "a secret");
  await page.mouse.click(600, 400, { button: "right" });
  assert.deepEqual(await heard(tab), []);
  assert.equal(new URL(page.url()).search, "");

  await page.keyboard.press("Escape");
  await tab.gone("[role=toolbar]");
  await page.keyboard.type("5?");
  assert.equal(await page.inputValue("#field"), "5?", "the focus is back where it was");
  assert.ok((await heard(tab)).includes("keydown5"));
  await page.click("#link");
  await page.waitForURL(/away$/);
});

test("a click on the toolbar does not reach the page's document", async () => {
  const tab = await fixture.annotate(`<script>heard = [];
    for (const type of ["pointerdown", "mousedown", "click"]) document.addEventListener(type, () => heard.push(type), true)</script>`);
  await tab.click("button", /^Arrow/);
  await isOn(tab, /Arrow/);
  assert.deepEqual(await heard(tab), []);
});

test("browsing gives the page its input, keeps the pins, and notes the clicks but no values", async () => {
  const tab = await fixture.annotate(
    `<h1>Title</h1><button id="more" onclick="extra.hidden = false">More</button><input id="field"><p id="extra" hidden>Extra</p>`,
  );
  const { page } = tab;
  await tab.note("h1");
  await page.keyboard.press("b");
  await page.click("#field");
  await page.keyboard.type("2 bf");
  await page.click("#field");
  await page.click("#more");
  assert.equal(await page.inputValue("#field"), "2 bf");
  await tab.find(".pin", /Note 1/);
  await page.keyboard.press("Alt+b");
  await tab.note("#extra");
  const [, { steps }] = await fixture.submit(tab);
  assert.deepEqual(steps, ["click input#field", "click input#field", `click button#more "More"`]);
});

test("events that the page makes up do nothing, and it cannot read a label", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  await tab.page.keyboard.press("3");
  await tab.note("h1", "zebra");
  const submit = centerOf(await tab.find(".primary"));
  const seen = await tab.page.evaluate(({ x, y }) => {
    const host = document.querySelector("annotation-overlay");
    const all = { bubbles: true, composed: true, clientX: x, clientY: y, pointerType: "mouse" };
    for (const target of [window, host]) {
      target.dispatchEvent(new KeyboardEvent("keydown", { ...all, key: "Enter", ctrlKey: true }));
      target.dispatchEvent(new KeyboardEvent("keydown", { ...all, key: "Escape" }));
      for (const type of ["pointerdown", "pointerup", "click"]) {
        target.dispatchEvent(new PointerEvent(type, all));
      }
    }
    return [host.shadowRoot, window.length, window.find("zebra")];
  }, submit);
  assert.deepEqual(seen, [null, 0, false]);
  await tab.page.keyboard.press("2");
  await isOn(tab, /Box/);
  await tab.find(".pin", /Note 1, draft/);
});

test("Escape cancels the drawing, then the help, then the overlay, and Ctrl+Shift+A toggles it", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  const { mouse, keyboard } = tab.page;
  await keyboard.press("2");
  await mouse.move(100, 100);
  await mouse.down();
  await mouse.move(200, 200);
  await keyboard.press("Escape");
  await mouse.up();
  await keyboard.press("?");
  await tab.find(".help", /Freehand/);
  assert.deepEqual(await tab.all(".pin"), []);
  await keyboard.press("Escape");
  await tab.gone(".help");
  await tab.find("[role=toolbar]");
  await keyboard.press("Escape");
  await tab.gone("[role=toolbar]");
  await keyboard.press("Control+Shift+A");
  await tab.find("[role=toolbar]");
  await keyboard.press("Control+Shift+A");
  await tab.gone("[role=toolbar]");
});

const CTRL = 2;
for (const [layout, two, z, y] of [
  ["AZERTY", "é", { key: "z", code: "KeyW" }, { key: "y", code: "KeyY" }],
  ["QWERTZ", "2", { key: "z", code: "KeyY" }, { key: "y", code: "KeyZ" }],
  ["Russian", "2", { key: "я", code: "KeyZ" }, { key: "н", code: "KeyY" }],
  ["Persian", "۲", { key: "ظ", code: "KeyZ" }, { key: "غ", code: "KeyY" }],
]) {
  test(`the keys work on the ${layout} layout`, async () => {
    const tab = await fixture.annotate(`<h1>Title</h1>`);
    const press = (key) => tab.cdp.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...key });
    await press({ key: two, code: "Digit2" });
    await isOn(tab, /Box/);
    await tab.drag({ x: 100, y: 200 }, { x: 200, y: 300 });
    await tab.count(".pin", 1);
    await press({ ...z, modifiers: CTRL });
    await tab.count(".pin", 0);
    await press({ ...y, modifiers: CTRL });
    await tab.count(".pin", 1);
  });
}

test("the Enter that ends a composition does not confirm", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  await tab.pick("h1");
  const panel = await tab.panel();
  await tab.cdp.send("Input.imeSetComposition", {
    text: "にほん",
    selectionStart: 3,
    selectionEnd: 3,
  });
  await until(async () => (await panel.inputValue("textarea")) === "にほん");
  const enter = { type: "rawKeyDown", key: "Enter", code: "Enter", windowsVirtualKeyCode: 229 };
  await tab.cdp.send("Input.dispatchKeyEvent", enter);
  await tab.page.keyboard.insertText("日本");
  await tab.page.keyboard.press("Shift+Enter");
  await tab.say("ok");
  const [{ comment }] = await fixture.submit(tab);
  assert.equal(comment, "日本\nok");
});

test("a card takes the focus back from a page that grabs it", async () => {
  const tab = await fixture.annotate(LISTENING);
  await tab.pick("#text");
  await tab.page.keyboard.type("Before ");
  await tab.page.evaluate(() => document.querySelector("#field").focus());
  await until(() => tab.page.evaluate(() => document.activeElement.matches("annotation-overlay")));
  await tab.say("after");
  assert.deepEqual(await heard(tab), []);
  assert.equal((await fixture.submit(tab))[0].comment, "Before after");
});

test("a pen draws", async () => {
  const tab = await fixture.annotate(`<h1>Title</h1>`);
  await tab.page.keyboard.press("4");
  const [from, to] = around(await tab.rectOf("h1"));
  for (const [type, at] of [
    ["mousePressed", from],
    ["mouseMoved", to],
    ["mouseReleased", to],
  ]) {
    const pen = { pointerType: "pen", button: "left", buttons: 1, force: 0.5, clickCount: 1 };
    await tab.cdp.send("Input.dispatchMouseEvent", { type, ...at, ...pen });
  }
  const [{ type, tagName }] = await fixture.submit(tab);
  assert.deepEqual([type, tagName], ["freehand", "h1"]);
});

test("on a phone a tap selects, a swipe scrolls, and a finger draws", async () => {
  const tab = await fixture.visit(
    `<meta name="viewport" content="width=device-width"><h1>Title</h1><p style="margin:200px 0 2000px">Text</p>`,
  );
  const phone = { width: 360, height: 700, deviceScaleFactor: 2, mobile: true };
  await tab.cdp.send("Emulation.setDeviceMetricsOverride", phone);
  await tab.cdp.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  await tab.open();
  async function touch(first, ...rest) {
    const send = (type, ...touchPoints) =>
      tab.cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
    await send("touchStart", first);
    for (const point of rest) await send("touchMove", point);
    await send("touchEnd");
  }
  await touch(centerOf(await tab.rectOf("h1")));
  await tab.say("Tapped");
  await touch({ x: 100, y: 400 }, { x: 100, y: 350 }, { x: 100, y: 300 });
  await until(() => tab.page.evaluate(() => scrollY === 100));
  // The browser drops a tap that comes right after a fast swipe, as one that stops a fling.
  const tap = (name, isDone) =>
    until(async () => {
      const button = (await tab.all("button")).find(({ text, label }) => name.test(label + text));
      if (button) await touch(centerOf(button));
      return isDone();
    });
  await tap(/^Box/, async () => (await tab.all("[aria-pressed=true][aria-label=Box]")).length);
  await touch(...around(await tab.rectOf("p")));
  await tab.find(".pin", /Note 2/);
  await tap(/^Submit/, async () => (await tab.all("[role=toolbar]")).length === 0);
  const notes = await fixture.received();
  assert.deepEqual(
    notes.map(({ type, tagName }) => [type, tagName]),
    [
      ["select", "h1"],
      ["circle", "p"],
    ],
  );
});

test("a note can be made and sent with the keyboard alone", async () => {
  const tab = await fixture.annotate(`<main><h1>Title</h1><p>First</p><p>Second</p></main>`);
  const { keyboard } = tab.page;
  const focused = () =>
    tab.inOverlay(({ activeElement }) => activeElement?.ariaLabel ?? activeElement?.textContent);
  for (const key of ["Down", "Down", "Right", "Right", "Left", "Up", "Down"]) {
    await keyboard.press(`Arrow${key}`);
  }
  await keyboard.press("Enter");
  await tab.say("By keys");
  await keyboard.press("Tab");
  assert.equal(await focused(), "Move the toolbar");
  const before = await tab.find("[role=toolbar]");
  await keyboard.press("ArrowLeft");
  await until(async () => (await tab.find("[role=toolbar]")).x < before.x);
  await keyboard.press("Tab");
  await keyboard.press("ArrowRight");
  await keyboard.press("Space");
  await isOn(tab, /Box/);
  await until(async () => (await keyboard.press("Tab"), /Submit/.test(await focused())));
  await keyboard.press("Enter");
  const [{ comment, elementText }] = await fixture.received();
  assert.deepEqual([comment, elementText], ["By keys", "First"]);
});
