// Kinds of page that need care: fullscreen, strict headers, XML, scripted scrolling, and size.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { pageOf, useFixture } from "./fixture.mjs";

const fixture = useFixture();
const BUTTON = `<button id="it" style="margin:100px">Export</button>`;
const served = (headers, body) => (_request, response) =>
  response.writeHead(200, { "content-type": "text/html", ...headers }).end(body);

/** Uses the toolbar, a drawing tool, its key and the card. */
async function markAndSubmit(tab, target = "#it") {
  await tab.click("button", /^Box/);
  await tab.drag({ x: 500, y: 40 }, { x: 600, y: 90 });
  await tab.click("button", /^Undo/);
  await tab.page.keyboard.press("5");
  await tab.note(target, "Here");
  await tab.click("button", /^Submit/);
  const notes = await fixture.received();
  assert.deepEqual(
    notes.map(({ selector, comment }) => [selector, comment]),
    [[target, "Here"]],
  );
}

for (const [name, html, target] of [
  ["an element", `<div id="box" style="background:#fff">${BUTTON}</div>`],
  ["a canvas", `<canvas id="box"></canvas>`, "#box"],
  [
    "a custom element",
    `<x-a id="box"><template shadowrootmode="open"><slot name="a"></slot></template><p slot="a">${BUTTON}</p></x-a>`,
  ],
]) {
  for (const isOpen of [false, true]) {
    test(`${name} is marked in fullscreen, entered ${isOpen ? "while browsing" : "beforehand"}`, async () => {
      const tab = await fixture.visit(
        `<p id="full" onclick="box.requestFullscreen()">Full</p>${html}`,
      );
      const { page } = tab;
      if (isOpen) {
        await tab.open();
        await page.keyboard.press("b");
      }
      await page.click("#full");
      await page.waitForFunction(() => document.fullscreenElement);
      await (isOpen ? page.keyboard.press("Alt+b") : tab.open());
      await markAndSubmit(tab, target);
      await tab.gone("[role=toolbar], .modal");
      assert.ok(await page.evaluate(() => document.fullscreenElement));
    });
  }
}

test("an element of a fullscreen frame is marked", async () => {
  const tab = await fixture.visit(
    `<p onclick="box.requestFullscreen()">Full</p><iframe id="box" srcdoc='${BUTTON}'></iframe>`,
  );
  await tab.page.click("p");
  await tab.page.waitForFunction(() => document.fullscreenElement);
  await tab.open();
  await tab.note(tab.page.frameLocator("#box").locator("#it"));
  assert.equal((await fixture.submit(tab))[0].selector, "#box >>> #it");
});

const XHTML = `<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Manual</title></head><body>${BUTTON}</body></html>`;
for (const [name, value, body = pageOf(BUTTON)] of [
  ["cross-origin-embedder-policy", "require-corp"],
  ["cross-origin-embedder-policy", "credentialless"],
  ["content-security-policy", "sandbox allow-scripts"],
  ["content-type", "application/xml", XHTML],
  ["content-type", "application/xhtml+xml", XHTML],
]) {
  test(`a page with ${name}: ${value} can be marked`, async () => {
    await markAndSubmit(await fixture.annotate(served({ [name]: value }, body)));
  });
}

test("a page whose sandbox forbids scripts can be marked", async () => {
  const tab = await fixture.visit(served({ "content-security-policy": "sandbox" }, BUTTON));
  const isTyping = () =>
    tab.inOverlay((root) => root.activeElement?.shadowRoot?.activeElement?.matches("textarea"));
  await tab.press();
  await tab.find(".shield");
  await tab.clickOn("#it");
  await until(isTyping);
  await tab.page.keyboard.type("1 word");
  await tab.page.keyboard.press("Enter");
  await tab.gone(".panel");
  await tab.click("button", /^Submit/);
  const [{ selector, comment }] = await fixture.received();
  assert.deepEqual([selector, comment], ["#it", "1 word"]);
});

test("a frame that never finishes loading does not hold up the toolbar", async () => {
  const tab = await fixture.visit((request, response) => {
    response.writeHead(200, { "content-type": "text/html" });
    if (request.url.endsWith("?frame")) response.write("<p>Loading".padEnd(2000));
    else response.end(`${BUTTON}<iframe name="slow"></iframe>`);
  });
  await tab.page.evaluate(() => void open("?frame", "slow"));
  await tab.page.frameLocator("iframe").getByText("Loading").waitFor();
  await tab.open();
  await markAndSubmit(tab);
});

test("where the overlay cannot run, the button says why", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`;
  for (const [page, reason, credentials = ""] of [
    [
      served({ "content-security-policy": "sandbox allow-same-origin" }, BUTTON),
      /Scripts are off.*allow-scripts/,
    ],
    [served({ "content-type": "image/svg+xml" }, svg), /SVG or XML document/],
    [served({}, BUTTON), /user name and password/, "ann:secret@"],
  ]) {
    const origin = await fixture.world.serve(page);
    const tab = await fixture.browser.open(origin.replace("//", `//${credentials}`));
    await tab.press();
    await until(async () => reason.test((await fixture.browser.icon()).title), String(reason));
  }
});

test("the wheel reaches a script that scrolls, and the page stays if the script takes it", async () => {
  const tab =
    await fixture.annotate(`<div id="box" style="height:300px">Editor</div><p style="height:3000px">Rest</p>
    <script>moved = 0; box.addEventListener("wheel", (event) => { moved += event.deltaY; event.preventDefault() })</script>`);
  const { page } = tab;
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => moved === 120);
  await page.mouse.move(200, 500);
  await until(async () => (await page.mouse.wheel(0, 1), page.evaluate(() => scrollY > 0)));
  assert.ok(await page.evaluate(() => scrollY < 100));
});

test("on a large page, hovering restyles nothing, and still finds what lets the pointer through", async () => {
  const tab =
    await fixture.annotate(`<main>${`<p><b>Row</b>${"<i></i>".repeat(8)}</p>`.repeat(1100)}</main>
    <div><p id="it" style="position:fixed;top:99px;left:50px;background:tan;pointer-events:none">Tip</p></div>`);
  await tab.note("#it");
  assert.equal(await tab.page.evaluate(() => document.adoptedStyleSheets.length), 0);
  assert.equal((await fixture.submit(tab))[0].selector, "#it");

  await tab.open();
  await tab.pick("b >> nth=0");
  await (await tab.panel()).getByRole("button", { name: "All 1100 like it" }).press("Enter");
  const [rows] = await fixture.submit(tab);
  assert.equal(1 + rows.marks.length + rows.marksOmitted, 1000, "Submit waits for all the marks");
});
