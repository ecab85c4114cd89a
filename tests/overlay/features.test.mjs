import assert from "node:assert/strict";

import { test } from "node:test";
import { readPng, until } from "../support/index.mjs";
import { around, centerOf, RED, useFixture, withGestures } from "./fixture.mjs";

const fixture = useFixture();
const SHOP = `<h1>Shop</h1><div style="display:flex;gap:80px;margin:60px">
  <button id="one">One</button><a id="two" href="#">Two</a><span id="three">Three</span></div>`;
const selectorsOf = (note) => [note, ...(note.marks ?? [])].map(({ selector }) => selector);

async function holding(tab, key, work) {
  await tab.page.keyboard.down(key);
  await work();
  await tab.page.keyboard.up(key);
}

test("a click with Shift or Ctrl adds an element to the note, and another takes it out", async () => {
  const tab = await fixture.annotate(
    `<div style="margin-left:400px">${SHOP.replace("flex", "grid;width:80px")}</div>`,
  );
  await tab.pick("#one");
  await tab.page.keyboard.type("Align ");
  await holding(tab, "Shift", () => tab.pick("#two"));
  await holding(tab, "Control", () => tab.pick("#three"));
  await holding(tab, "Shift", () => tab.pick("#two"));
  await tab.say("these");
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map((note) => [note.comment, selectorsOf(note)]),
    [["Align these", ["#one", "#three"]]],
  );
});

test("a drag takes the elements inside it, a box lists them, and an arrow links both ends", async () => {
  const tab = await fixture.annotate(SHOP);
  const [one, two, three] = await Promise.all(["#one", "#two", "#three"].map(tab.rectOf));
  await tab.drag(around(one)[0], around(two)[1]);
  await tab.say("Both");
  await tab.page.keyboard.press("2");
  await tab.drag(around(two, 30)[0], around(three, 30)[1]);
  await tab.page.keyboard.press("1");
  await tab.drag(centerOf(three), centerOf(one));
  const [drag, box, arrow] = await fixture.submit(tab);
  assert.deepEqual(selectorsOf(drag), ["#one", "#two"]);
  assert.deepEqual(
    box.encloses.map(({ selector }) => selector),
    ["#two", "#three"],
  );
  assert.deepEqual([arrow.from.selector, arrow.selector], ["#three", "#one"]);
});

test("marks made faster than the browser takes photographs all get their crops", async () => {
  const tab = await fixture.annotate(SHOP);
  await tab.page.keyboard.press("2");
  const widths = [40, 50, 60, 70, 80, 90];
  for (const w of widths) await tab.drag({ x: 100, y: w * 6 }, { x: 100 + w, y: w * 6 + 20 });
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ cropPath }) => readPng(cropPath).width - 32),
    widths,
  );
});

test("a label beside a new box is that box's label", async () => {
  const tab = await fixture.annotate(SHOP);
  const corners = around(await tab.rectOf("#one"));
  await tab.page.keyboard.press("2");
  await tab.drag(...corners);
  await tab.page.keyboard.press("3");
  await tab.note({ x: corners[0].x, y: corners[1].y + 20 }, "Wider");
  await tab.clickOn({ x: 700, y: 400 });
  await tab.say("");
  const [note, ...others] = await fixture.submit(tab);
  assert.deepEqual(
    [note.type, note.comment, note.marks[0].type, others],
    ["circle", "Wider", "text", []],
  );
});

test("all 40 like it is one step, and one undo", async () => {
  const items = Array.from(
    { length: 40 },
    (_, at) => `<li>Item ${at} <button class="buy">Buy</button></li>`,
  );
  const tab = await fixture.annotate(`<ul>${items.join("")}</ul>`);
  await tab.pick(".buy >> nth=2");
  await (await tab.panel()).getByRole("button", { name: "All 40 like it" }).press("Enter");
  await until(async () => (await tab.all(".marks .select")).length > 10);
  await (await tab.panel()).getByRole("textbox").focus();
  await tab.say("Rounder");
  await tab.page.keyboard.press("Control+z");
  await tab.count(".marks .select", 1);
  await tab.page.keyboard.press("Control+Shift+z");
  await tab.count(".pin", 1);
  const [note] = await fixture.submit(tab);
  assert.equal(1 + note.marks.length + (note.marksOmitted ?? 0), 40);
  assert.equal(note.comment, "Rounder");
});

test("the arrow keys walk from the hovered element, and from the open card, which names it", async () => {
  const tab = await fixture.annotate(
    `<section id="card"><p id="text"><b id="word">Word</b></p><p id="next">Next</p></section>`,
  );
  const { mouse, keyboard } = tab.page;
  const { x, y } = centerOf(await tab.rectOf("#word"));
  await mouse.move(x, y);
  await tab.find(".feedback", /b#word/);
  await keyboard.press("ArrowUp");
  await tab.find(".feedback", /p#text/);
  await mouse.click(x, y);
  await tab.typing();
  await keyboard.press("ArrowRight");
  await (await tab.panel()).getByText("Next").waitFor();
  await tab.say("Walked");
  assert.equal((await fixture.submit(tab))[0].selector, "#next");
});

test("pins cover no text", async () => {
  const sentence = "The quick brown fox jumps over the lazy dog. ".repeat(4);
  const tab =
    await fixture.annotate(`<h1>Title</h1><p style="width:400px">${sentence}<a href="#">a link</a> ${sentence}</p>
    <table><tr><td>Name<td>Price<tr><td id="cell">Apple<td>1.20</table>`);
  for (const target of ["h1", "a", "#cell"]) await tab.note(target);
  const covering = await tab.page.evaluate(
    (pins) => {
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const lines = [];
      while (walker.nextNode()) {
        const range = new Range();
        range.selectNode(walker.currentNode);
        lines.push(...range.getClientRects());
      }
      return pins.filter(({ x, y, w, h }) =>
        lines.some(
          (line) =>
            line.width &&
            line.left < x + w &&
            line.right > x &&
            line.top < y + h &&
            line.bottom > y,
        ),
      );
    },
    await tab.all(".pin"),
  );
  assert.deepEqual(covering, []);
});

test("marks without words are pointed out, open by a double click, and do not block Submit", async () => {
  const tab = await fixture.annotate(SHOP);
  await tab.page.keyboard.press("2");
  for (const target of ["#one", "#two", "#three"])
    await tab.drag(...around(await tab.rectOf(target)));
  await tab.click(".reminder", /3 without a comment/);
  await tab.say("First");
  const { x, y } = centerOf(await tab.rectOf("#two"));
  await tab.page.mouse.dblclick(x, y);
  await tab.say("Second");
  await tab.find(".reminder", /1 without a comment/);
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ comment }) => comment ?? ""),
    ["First", "Second", ""],
  );
});

test("marks can be moved, edited, recoloured, labelled and deleted, and undo keeps the words", async () => {
  const tab = await fixture.annotate(SHOP);
  const { keyboard } = tab.page;
  const [one, two, three] = await Promise.all(["#one", "#two", "#three"].map(tab.rectOf));
  await tab.note("h1", "Move me");
  await tab.drag(centerOf(await tab.find(".pin", /Note 1/)), centerOf(three));
  await tab.follows(".select", () => centerOf(three));

  await keyboard.press("2");
  await tab.drag(...around(one));
  await tab.drag({ x: 700, y: 400 }, { x: 800, y: 450 });
  await keyboard.press("Delete");
  await tab.count(".pin", 2);
  await keyboard.press("5");
  const edge = { x: centerOf(one).x, y: one.y - 8 };
  await tab.drag(edge, { x: centerOf(two).x, y: edge.y });
  await keyboard.press("Enter");
  await tab.typing();
  const panel = await tab.panel();
  await panel.getByLabel("Blue").press("Space");
  await panel.getByLabel("Intent").selectOption("question");
  await panel.getByLabel("Severity").selectOption("blocking");
  await panel.getByRole("textbox").focus();
  await tab.say("Why?");
  await keyboard.press("Control+z");
  await tab.find(`.circle[color="${RED}"]`);
  await keyboard.press("Control+y");
  await tab.click(".pin", /Note 1/);
  await tab.say(" here");

  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ selector, comment, color, intent, severity }) => [
      selector,
      comment,
      color,
      intent,
      severity,
    ]),
    [
      ["#three", "Move me here", RED, undefined, undefined],
      ["#two", "Why?", "#4080f0", "question", "blocking"],
    ],
  );
});

for (const how of ["paste", "drop"]) {
  test(`a picture given by ${how} reaches the agent`, async () => {
    const tab = await fixture.annotate(SHOP);
    await tab.pick("#one");
    const panel = await tab.panel();
    await panel.getByRole("textbox").evaluate(async (field, type) => {
      const canvas = new OffscreenCanvas(30, 20);
      canvas.getContext("2d").fillRect(0, 0, 30, 20);
      const data = new DataTransfer();
      data.items.add(new File([await canvas.convertToBlob()], "a.png", { type: "image/png" }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      field.dispatchEvent(
        type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init),
      );
    }, how);
    await panel.locator("img").waitFor();
    await tab.say("Like this");
    const [{ referencePaths }] = await fixture.submit(tab);
    assert.equal(readPng(referencePaths[0]).width, 30);
  });
}

test("freezing pauses animations and video, and lets them go on afterwards", async () => {
  const tab = await fixture.annotate(`<style>@keyframes spin{to{rotate:1turn}}</style>
    <p style="animation:spin 9s infinite">CSS</p><p id="scripted">Script</p><video muted></video><canvas></canvas>`);
  await tab.page.evaluate(async () => {
    scripted.animate({ opacity: [1, 0] }, { duration: 9000, iterations: Infinity });
    const [video, canvas] = document.querySelectorAll("video, canvas");
    video.srcObject = canvas.captureStream();
    setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 50);
    await video.play();
  });
  const states = () =>
    tab.page.evaluate(() =>
      [
        ...document.getAnimations().map((one) => one.playState),
        document.querySelector("video").paused,
      ].join(),
    );
  await tab.page.keyboard.press("f");
  await until(async () => (await states()) === "paused,paused,true");
  await tab.page.keyboard.press("Escape");
  await until(async () => (await states()) === "running,running,false");
});

for (const [name, closed, open] of [
  ["display", "display:none", "display:block"],
  ["a transition", "visibility:hidden;opacity:0;transition:.05s", "visibility:visible;opacity:1"],
]) {
  test(`freezing holds open a menu that :hover shows by ${name}`, async () => {
    const tab =
      await fixture.annotate(`<style>ul{position:absolute;${closed}} nav:hover ul{${open}}</style>
      <nav style="width:200px"><b>Menu</b><ul><li id="item">Item</li></ul></nav>`);
    const { page } = tab;
    await page.keyboard.press("b");
    await page.hover("b");
    await until(() =>
      page.evaluate(
        () =>
          item.checkVisibility({ visibilityProperty: true }) && !document.getAnimations().length,
      ),
    );
    await page.keyboard.press("Alt+f");
    await page.mouse.move(700, 400, { steps: 3 });
    await until(() =>
      page.evaluate(() => !document.querySelector("nav:hover") && document.getAnimations().length),
    );
    await tab.note("#item");
    assert.equal((await fixture.submit(tab))[0].selector, "#item");
    await page.locator("#item").waitFor({ state: "hidden" });
  });
}

test("the list shows this page's and this site's notes, goes to one, and exports a picture", async () => {
  const tab = await fixture.annotate(`${SHOP}<p id="far" style="margin:2000px 0">Far</p>`);
  const { page } = tab;
  await page.evaluate(() => history.pushState(null, "", "/other"));
  await tab.note("#two", "Elsewhere");
  await page.goBack();
  await page.locator("#far").scrollIntoViewIfNeeded();
  await tab.note("#far", "Down there");
  await page.evaluate(() => scrollTo(0, 0));
  await tab.note("#one", "Up here");
  await page.keyboard.press("l");
  const panel = await tab.panel();
  await panel.getByText("Down there").waitFor();
  assert.equal(await panel.getByText("Elsewhere").count(), 0);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    panel.getByLabel("Export PNG").press("Enter"),
  ]);
  const picture = readPng(await download.path());
  assert.ok(picture.count(RED) > 200);
  assert.equal(picture.count("#4f46e5", await tab.find(".primary"), 4), 0);

  await panel.getByRole("button", { name: /site/i }).press("Enter");
  await panel.getByText("Elsewhere").waitFor();
  await panel.getByRole("button", { name: /Down there/ }).press("Enter");
  await tab.typing();
  assert.ok(await page.evaluate(() => scrollY > 1000));
});

test("a comment over the limit holds back no other note", async () => {
  const tab = await fixture.annotate(SHOP);
  await tab.note("#one", "Fine");
  await tab.pick("#two");
  await tab.page.keyboard.insertText("x".repeat(20_001));
  await tab.page.keyboard.press("Control+Enter");
  await tab.find(".toast.bad", /^Sent 1 note. Note 2 was not sent/);
  assert.equal((await fixture.received())[0].comment, "Fine");
  await tab.typing();
  await tab.page.keyboard.press("Control+a");
  await tab.say("Short");
  assert.equal((await fixture.submit(tab))[0].comment, "Short");
  await tab.open();
  await tab.find(".primary", /^Submit0$/);
});

test("an edit of a sent note goes out when the person moves on to another pin", async () => {
  const tab = await fixture.annotate(SHOP);
  await tab.note("#one", "First");
  await tab.note("#three", "Third");
  await fixture.submit(tab);
  await tab.click(".pin", /Note 2/);
  const panel = await tab.panel();
  await panel.getByRole("button", { name: /^Edit/ }).press("Enter");
  await until(async () => (await panel.inputValue("textarea")) === "Third");
  await tab.typing();
  await tab.page.keyboard.type(" too");
  await tab.click(".pin", /Note 1/);
  assert.deepEqual(
    (await fixture.received()).map(({ comment }) => comment),
    ["Third too"],
  );
});

test("drafts and half-typed comments survive a reload, a hot update and a restart", async () => {
  const origin = await fixture.world.serve({ "/": `<!doctype html><main>${SHOP}</main>` });
  let tab = withGestures(await fixture.browser.annotate(origin));
  await tab.note("#one", "Done");
  await tab.pick("#two");
  await tab.page.keyboard.type("Half");
  await tab.page.evaluate(() =>
    document
      .querySelector("main")
      .setHTMLUnsafe(`<h2>New</h2>${document.querySelector("main").innerHTML}`),
  );
  await tab.page.keyboard.type(" typ");
  await until(async () => (await fixture.drafts(tab)).at(-1).comment === "Half typ");
  await tab.page.reload();
  await tab.count(".pin", 2);

  await fixture.browser.close();
  fixture.browser = await fixture.world.browser();
  tab = withGestures(await fixture.browser.annotate(origin));
  await tab.click(".pin", /Note 2/);
  await tab.say("ed");
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ selector, comment }) => [selector, comment]),
    [
      ["#one", "Done"],
      ["#two", "Half typed"],
    ],
  );
  assert.ok(readPng(notes[0].cropPath).width > 0);
});
