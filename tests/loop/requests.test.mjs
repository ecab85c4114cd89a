// What an agent may ask of the browser, and what it is told when it may not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EXTENSION_ID, readPng, SHOP, startShop, startWorld, until } from "../support/index.mjs";

const BLANK_PDF = `%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>>endobj
trailer<</Root 1 0 R>>`;

const paint = (page, color) => page.evaluate((to) => (document.body.style.background = to), color);

test("with no browser, a browser tool says what to do", async (t) => {
  const agent = await (await startWorld(t)).agent();
  await assert.rejects(agent.call("capture_page"), /No browser is connected.*open_page/);
  await assert.rejects(agent.call("set_annotation_mode", { enabled: true }), /No browser/);
});

test("a tab is closed to agents until the person presses the button, which asks", async (t) => {
  const world = await startWorld(t);
  const url = `${await world.serve({ "/": SHOP })}/`;
  const [browser, agent] = [await world.browser(), await world.agent()];
  const tab = await browser.open(url);

  await until(() =>
    assert.rejects(agent.call("capture_page"), /not been opened.*Alt\+A/).then(() => true),
  );
  await assert.rejects(agent.call("capture_page", { url }), /No tab that is open to the overlay/);
  const question = { enabled: true, message: "Which button?" };
  await assert.rejects(agent.call("set_annotation_mode", question), /not been opened/);
  assert.equal(await tab.page.locator("annotation-overlay").count(), 0);
  assert.deepEqual(await browser.icon(), {
    badge: "!",
    title: "An agent asks to see this tab. Click to open the tab to it.",
  });

  await tab.press();
  await tab.find("*", /^Which button\?$/);
  await until(async () => (await browser.icon()).badge === "");
  assert.equal((await agent.call("capture_page")).tabUrl, url);
});

test("browser pages and the PDF viewer are refused by name", async (t) => {
  const { world, browser, pages, url } = await startShop(t);
  const agent = await world.agent();
  await agent.call("capture_page");
  pages["/paper.pdf"] = BLANK_PDF;

  // Until the button is pressed, the browser does not say that a tab shows a PDF.
  for (const [address, unpressed] of [
    ["chrome://version/", /lets no extension into this tab/],
    [`${url}paper.pdf`, /not been opened/],
  ]) {
    const tab = await browser.open(address);
    await assert.rejects(agent.call("capture_page"), unpressed);
    await tab.press();
    await until(async () => /lets no extension/.test((await browser.icon()).title));
    await assert.rejects(agent.call("set_annotation_mode", { enabled: true }), /no extension/);
  }
});

test("each capture is new, without the overlay, however fast they are asked for", async (t) => {
  const { world, tab } = await startShop(t);
  const agent = await world.agent();
  await tab.comment("#buy", "Not in an agent's picture");
  const toolbar = await tab.find("[role=toolbar]");
  for (const color of ["#102030", "#405060", "#708090", "#a0b0c0", "#d0e0f0", "#203040"]) {
    await paint(tab.page, color);
    const picture = readPng((await agent.call("capture_page")).path);
    assert.equal(picture.at(toolbar.x + toolbar.w / 2, toolbar.y + 4), color);
    assert.equal(picture.count("#e94560"), 0);
  }
  const burst = await Promise.all([1, 2, 3, 4].map(() => agent.call("capture_page")));
  assert.equal(new Set(burst.map(({ path }) => path)).size, 4);
  await tab.find("[role=toolbar]");
});

test("a tab stays open through a reload, and closes on going to another origin", async (t) => {
  const { world, tab, url } = await startShop(t);
  const agent = await world.agent();
  const off = await agent.call("set_annotation_mode", { enabled: false });
  assert.deepEqual(off, { ok: true, enabled: false, tabUrl: url });
  await tab.gone("[role=toolbar]");

  await tab.page.goto(`${url}about`);
  assert.equal((await agent.call("set_annotation_mode", { enabled: true })).tabUrl, `${url}about`);
  await tab.page.reload();
  await tab.ready();

  await tab.page.goto(await world.serve({ "/": SHOP }));
  await assert.rejects(agent.call("capture_page"), /not been opened/);
  assert.equal(await tab.page.locator("annotation-overlay").count(), 0);
});

test("a page that does not answer ends in a reason at the deadline", async (t) => {
  const { world, tab } = await startShop(t);
  const agent = await world.agent();
  const dialog = tab.page.waitForEvent("dialog");
  await tab.page.evaluate(() => setTimeout(() => alert("Sure?")));
  await dialog;
  await assert.rejects(agent.call("capture_page"), /did not answer|in time/);
  await (await dialog).dismiss();
  await agent.call("capture_page");
});

test("the optional permission reaches only origins that the person has opened", async (t) => {
  const { world, browser, url, tab } = await startShop(t);
  const agent = await world.agent();
  await tab.page.close();
  // The browser's own prompt cannot be pressed from a test, so its settings page consents ahead.
  const { page: settings } = await browser.open("chrome://extensions");
  await settings.evaluate(
    (id) => chrome.developerPrivate.addHostPermission(id, "<all_urls>"),
    EXTENSION_ID,
  );
  const status = await browser.status();
  await status.getByRole("switch", { checked: false }).click();
  await status.getByRole("switch", { checked: true }).waitFor();

  const stranger = `${await world.serve({ "/": SHOP })}/`;
  await browser.open(stranger);
  await assert.rejects(agent.call("capture_page"), /not been opened/);
  await assert.rejects(agent.call("capture_page", { url: stranger }), /No tab/);
  const known = await browser.open(`${url}about`);
  assert.equal((await agent.call("capture_page")).tabUrl, `${url}about`);

  await status.getByRole("button", { name: /^Forget/ }).click();
  await status.getByText("None yet").waitFor();
  await known.page.bringToFront();
  await assert.rejects(agent.call("capture_page"), /not been opened/);
});

test("a capture that a reload interrupts does not fail", async (t) => {
  const { world, pages, tab } = await startShop(t);
  const agent = await world.agent();
  pages["/"] = SHOP.replace("#fff", "#102030");
  // Hiding the overlay for the picture is the moment at which this page reloads.
  await tab.inOverlay((root) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      location.reload();
    });
    observer.observe(root, { attributes: true, subtree: true });
  });
  await Promise.all([
    tab.page.waitForEvent("load"),
    agent.call("capture_page", { fullPage: true }),
  ]);
  assert.equal(readPng((await agent.call("capture_page")).path).at(5, 5), "#102030");
});
