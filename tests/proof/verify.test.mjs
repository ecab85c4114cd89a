import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng } from "../support/index.mjs";
import { buttonOf, changesOf, table, useScene } from "./scene.mjs";

const scene = useScene();
const SAVE = `<h1>Profile</h1><button class="save">Save</button><p>Changes apply at once.</p>`;

test("an untouched element has not changed, though the pointer still hovers over it", async (t) => {
  const hover = "<style>button { transition: .1s } button:hover { background: red }</style>";
  const { tab, verify } = await scene.noteOn(t, hover + SAVE, "button");
  await tab.page.hover("button");
  const result = await verify();
  assert.equal(result.summary, "Nothing changed.");
  assert.deepEqual([result.found, result.changes, result.changedPixels], [true, [], 0]);
  assert.equal(result.caveats, undefined);
});

test("a fix is told as changes from and to, with three pictures", async (t) => {
  const { tab, id } = await scene.noteOn(t, SAVE, "button");
  tab.fix(`<h1>Profile</h1><div><a class="store" style="display: inline-block; padding: 10px 20px;
    background: #00ff00">Save changes</a></div><p>Changes apply at once.</p>`);
  const { content } = await scene.agent.result("verify", { annotationId: id, reload: true });
  const result = JSON.parse(content[0].text);
  const changes = changesOf(result);
  assert.equal(result.selector, "a.store");
  assert.deepEqual(changes.text, ["Save", "Save changes"]);
  assert.deepEqual(changes.tag, ["button", "a"]);
  assert.deepEqual(changes.class, ["save", "store"]);
  assert.deepEqual(changes["background-color"], ["rgb(0, 0, 255)", "rgb(0, 255, 0)"]);
  assert.ok(parseFloat(changes.width[1]) > parseFloat(changes.width[0]));
  assert.ok(result.changedPixels > 0.8);

  const [before, after, difference] = [
    result.beforePath,
    result.afterPath,
    result.differencePath,
  ].map(readPng);
  assert.deepEqual([after.width, after.height], [before.width, before.height]);
  assert.ok(before.count("#0000ff") > 1000 && before.count("#00ff00") === 0);
  assert.ok(after.count("#00ff00") > 1000 && after.count("#0000ff") === 0);
  assert.equal(after.count("#e94560"), 0, "the pin is not in the picture");
  assert.ok(difference.count("#e94560") > 1000);
  assert.equal(content.filter(({ type }) => type === "image").length, 1);
});

test("a change inside the element is named, and shows in its pixels", async (t) => {
  const card = (color) =>
    `<div id="card" style="padding: 60px; width: 100px"><hr style="margin: -40px 0 40px; border: 4px solid ${color}"></div>`;
  const { tab, verify } = await scene.noteOn(t, card("red"), "#card");
  await tab.update(card("green"));
  const result = await verify();
  assert.equal(result.summary, "Its contents changed.");
  assert.deepEqual(changesOf(result)["border-color"], ["rgb(255, 0, 0)", "rgb(0, 128, 0)"]);
  assert.equal(result.changes[0].inside, "hr");
  assert.ok(result.changedPixels > 0);
});

test("a deleted row is gone, and its neighbour is not taken for it", async (t) => {
  const { tab, verify } = await scene.noteOn(t, table(["Ada", "Ben", "Cleo"]), buttonOf("Ben"));
  await tab.update(table(["Cleo", "Ada", "Ben"], "Remove"));
  assert.deepEqual(changesOf(await verify()).text, ["Delete", "Remove"]);
  await tab.update(table(["Ada", "Cleo"]));
  const result = await verify();
  assert.deepEqual([result.found, result.verdict, result.selector], [false, "gone", undefined]);
  assert.ok(result.afterPath, "its old place is photographed");
});

test("a new entry in a deleted one's place is pointed out, and not taken for it", async (t) => {
  const list = (...last) =>
    `<ul><li><b>Solo</b> One seat<li><b>Team</b> Ten people<li><b>${last.join("</b> ")}</ul>`;
  const { tab, verify } = await scene.noteOn(t, list("Firm", "An office"), "li:last-child b");
  await tab.update(list("Scale", "Grows"));
  const { verdict, caveats } = await verify();
  assert.deepEqual([verdict, /all new words stands in its place/.test(caveats)], ["gone", true]);
});

test("after a reload it waits for a page that renders late", async (t) => {
  const { tab, verify } = await scene.noteOn(t, SAVE, "button");
  const markup = JSON.stringify(SAVE.replace(">Save<", ">Store<"));
  tab.fix(`<body><script>setTimeout(() => (document.body.innerHTML = ${markup}), 700)</script>`);
  assert.deepEqual(changesOf(await verify({ reload: true })).text, ["Save", "Store"]);
});

test("it waits for a transition to end", async (t) => {
  const { tab, verify } = await scene.noteOn(t, SAVE, "button");
  await tab.page.evaluate(() => {
    document.querySelector("button").style = "transition: color .4s; color: rgb(0, 0, 0)";
  });
  assert.equal(changesOf(await verify()).color[1], "rgb(0, 0, 0)");
});

test("only errors since the note are new, and those of a page's start are among them", async (t) => {
  const tab = await scene.open(t, SAVE);
  await tab.page.evaluate(() => console.error("old trouble"));
  await tab.comment("button", "Please fix this");
  const { verify } = await scene.send(tab);
  await tab.page.evaluate(() => console.error("new trouble"));
  assert.deepEqual((await verify()).newConsoleErrors, ["console.error: new trouble"]);

  // The script arrives once the probe is in, and blocks the page, and so the overlay, until then.
  const scripts = await scene.world.serve(async (_request, response) => {
    await tab.page.waitForFunction(() => Symbol.for("annotation-overlay.probe") in window, null, {
      polling: 20,
    });
    response.end("console.error('broken start')");
  });
  tab.fix(`${SAVE}<script src="${scripts}/app.js"></script>`);
  const result = await verify({ reload: true });
  assert.deepEqual(result.newConsoleErrors, ["console.error: broken start"]);
  assert.match(result.summary, /1 new console error/);
});

test("it scrolls the element into view and back, in the page and in a scroller", async (t) => {
  const html = `<div style="height: 2000px"></div><div id="list" style="height: 200px; overflow: auto">
    <div style="height: 900px"></div>${SAVE}</div><div style="height: 2000px"></div>`;
  const { tab, verify } = await scene.noteOn(t, html, "button");
  await tab.page.evaluate(
    () => (scrollTo(0, 123), document.querySelector("#list").scrollTo(0, 45)),
  );
  const result = await verify();
  assert.deepEqual(result.changes, []);
  assert.ok(readPng(result.afterPath).count("#0000ff") > 1000);
  assert.equal(result.changedPixels, 0);
  assert.equal(await tab.scrollY(), 123);
  assert.equal(await tab.page.locator("#list").evaluate((list) => list.scrollTop), 45);
});

test("it checks the note's own tab, though another is in front", async (t) => {
  const { tab, verify } = await scene.noteOn(t, SAVE, "button");
  await tab.update(SAVE.replace(">Save<", ">Store<"));
  await scene.open(t, SAVE);
  const result = await verify();
  assert.deepEqual(changesOf(result).text, ["Save", "Store"]);
  assert.ok(result.changedPixels > 0);
});

test("a tab that has gone on to another route is not reloaded, and stays there", async (t) => {
  const { tab, verify } = await scene.noteOn(t, SAVE, "button");
  await tab.page.evaluate(() => history.pushState(null, "", "/other"));
  await tab.page.evaluate(() => (globalThis.isOld = true));
  const result = await verify({ reload: true });
  assert.equal(await tab.page.evaluate(() => globalThis.isOld), true);
  assert.equal(new URL(tab.page.url()).pathname, "/other");
  assert.equal(result.verdict, "unchanged");
  assert.match(result.caveats[0], /fresh load/);
});

test("a tweak holds once the page's own code has it, and its preview does not count", async (t) => {
  const tab = await scene.open(t, SAVE);
  await tab.pick("button");
  const panel = await tab.panel();
  await panel.getByRole("button", { name: /adjust/i }).click();
  await panel
    .getByLabel(/radius/i)
    .first()
    .fill("12px");
  await tab.page.waitForFunction(
    () => getComputedStyle(document.querySelector("button")).borderRadius === "12px",
  );
  const { verify } = await scene.send(tab);
  const early = await verify();
  assert.deepEqual(
    [early.verdict, early.tweaksHold, early.unmetTweaks],
    ["unchanged", false, ["border-radius"]],
  );
  await tab.page.addStyleTag({ content: "button { border-radius: .75rem }" });
  const late = await verify();
  assert.equal(late.tweaksHold, true);
  assert.match(late.summary, /tweak that was asked for now holds/);
});

test("selected text is found by its context after it was reworded", async (t) => {
  const text = (word) =>
    `<p>Orders ship within <span>${word}</span> days of payment, on working days.</p>`;
  const tab = await scene.open(t, text("fourteen"));
  await tab.page.keyboard.press("6");
  const { x, y, width, height } = await tab.page.locator("span").boundingBox();
  await tab.page.mouse.move(x + 1, y + height / 2);
  await tab.page.mouse.down();
  await tab.page.mouse.move(x + width - 1, y + height / 2, { steps: 3 });
  await tab.page.mouse.up();
  await tab.typing();
  const { verify } = await scene.send(tab);
  await tab.update(text("three"));
  assert.deepEqual(changesOf(await verify()).selectedText, ["fourteen", "three"]);
});

test("a note on several elements says how many of them changed", async (t) => {
  const tab = await scene.open(t, table(["Ada", "Ben", "Cleo"]));
  await tab.pick(buttonOf("Ada"));
  await (await tab.panel()).getByRole("button", { name: /all 3/i }).click();
  const { verify } = await scene.send(tab);
  await tab.page.addStyleTag({ content: "tr:not(:last-child) button { color: yellow }" });
  assert.match((await verify()).summary, /other elements: 1 changed, 1 unchanged/);
});

test("resolving attaches the proof, and the command gives the same answer", async (t) => {
  const { tab, id } = await scene.noteOn(t, SAVE, "button");
  await tab.page.addStyleTag({ content: "button { background: #00ff00 }" });
  // The contrast of a hovered button is not judged.
  await tab.page.mouse.move(0, 0);
  const { annotations } = await scene.agent.call("resolve", { annotationId: id, summary: "Green" });
  assert.match(JSON.stringify(annotations[0].proof), /Its styles changed/);
  const { stdout } = await scene.world.run(["verify", id, "--json"]);
  assert.equal(JSON.parse(stdout).summary, "Its styles changed. It is now low in contrast.");
});

test("a drawing on empty space is compared by its pixels", async (t) => {
  const tab = await scene.open(t, SAVE);
  await tab.page.keyboard.press("2");
  await tab.page.mouse.move(500, 400);
  await tab.page.mouse.down();
  await tab.page.mouse.move(700, 500, { steps: 3 });
  await tab.page.mouse.up();
  const { verify } = await scene.send(tab);
  assert.equal((await verify()).summary, "It looks the same. Only its pixels were compared.");
  await tab.update(
    `${SAVE}<div style="position: absolute; inset: 420px auto auto 520px; padding: 30px; background: red">`,
  );
  assert.equal((await verify()).verdict, "changed");
});

test("the framework's source line settles a close match", async (t) => {
  const button = (words, line, side) =>
    `<button data-line="${line}" style="position: absolute; top: 200px; left: ${side}px">${words}</button>`;
  const label = () => {
    for (const element of document.querySelectorAll("button"))
      element.__svelte_meta = {
        loc: { file: "src/Form.svelte", line: +element.dataset.line, column: 2 },
      };
  };
  const tab = await scene.open(
    t,
    `<h1>Form</h1>${button("Save", 4, 300)}<script>(${label})()</script>`,
  );
  await tab.comment("button", "Please fix this");
  const { verify } = await scene.send(tab);
  await tab.update(`<h1>Form</h1>${button("Save now", 9, 290)}${button("Save all", 4, 310)}`);
  assert.equal(changesOf(await verify()).text[1], "Save now");
  await tab.page.evaluate(label);
  assert.equal(changesOf(await verify()).text[1], "Save all");
});
