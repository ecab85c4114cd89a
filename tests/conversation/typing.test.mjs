// What the user types is not lost, and is not taken for a command.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SHOP, startShop, storedIn, until } from "../support/index.mjs";

const drafts = async (browser) =>
  (await storedIn(browser, "drafts"))
    .map(({ draft }) => draft)
    .toSorted((a, b) => a.number - b.number)
    .map(({ comment }) => comment);
const draftsAre = (browser, ...expected) =>
  until(async () => (await drafts(browser)).join() === expected.join(), `drafts ${expected}`);
const fieldHas = (tab, text) =>
  until(async () => (await (await tab.panel()).inputValue("textarea")) === text, text);

/** Reloads into a page that goes on loading, with its keys held, until the result is called. */
async function reloadSlowly({ browser, tab, pages }, html = "", path = "/") {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  pages[path] = `${SHOP}${html}<script src="/slow.js"></script>`;
  pages["/slow.js"] = (_request, response) => promise.then(() => response.end());
  await tab.page.reload({ waitUntil: "commit" });
  const worker = await browser.worker();
  await until(() =>
    worker.evaluate(async () => {
      const [{ id: tabId }] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      const func = () => Symbol.for("annotation-overlay keys") in globalThis;
      const script = { target: { tabId }, func, injectImmediately: true };
      return (await chrome.scripting.executeScript(script))[0].result;
    }),
  );
  return resolve;
}

async function startComment(t, words) {
  const shop = await startShop(t);
  await shop.tab.pick("#buy");
  await shop.tab.page.keyboard.type(words);
  await draftsAre(shop.browser, words);
  return shop;
}

/** Types without a pause until the panel has the focus, and a little longer. Gives the text. */
async function typeThroughLoad(tab, finishLoading) {
  let [typed, left] = ["", 15];
  const focused = tab.typing();
  let isFocused = false;
  void focused.finally(() => (isFocused = true)).catch(() => {});
  while (left > 0) {
    const key = "abcdefghijklmnopqrstuvwxyz"[typed.length % 26];
    await tab.page.keyboard.press(key, { delay: 10 });
    typed += key;
    if (typed.length === 5) finishLoading();
    if (isFocused) left--;
  }
  await focused;
  return typed;
}

test("typing that never pauses across a reload reaches the card whole, and not the page", async (t) => {
  const shop = await startComment(t, "Make ");
  const spy = `<input autofocus><script>var heard = [];
    for (const type of ["keydown", "keyup", "keypress", "beforeinput", "input"])
      document.addEventListener(type, () => heard.push(type), true)</script>`;
  const typed = await typeThroughLoad(shop.tab, await reloadSlowly(shop, spy));
  await draftsAre(shop.browser, `Make ${typed}`);
  assert.deepEqual(await shop.tab.page.evaluate("heard"), []);
});

test("a reply that never pauses across a reload stays whole, and the page hears no key", async (t) => {
  const shop = await startShop(t);
  const { browser, tab } = shop;
  await shop.send({ "#buy": "Sent" });
  await tab.click(".pin");
  await tab.typing();
  await tab.page.keyboard.type("Half ");
  await until(async () => (await storedIn(browser, "answers")).join() === "Half ");
  const spy = `<script>var heard = ""; document.onkeyup = ({ key }) => (heard += key)</script>`;
  const typed = await typeThroughLoad(tab, await reloadSlowly(shop, spy));
  await fieldHas(tab, `Half ${typed}`);
  assert.equal(await tab.page.evaluate("heard"), "");
});

test("a reload that redirects brings the draft's card back there", async (t) => {
  const shop = await startComment(t, "One ");
  shop.pages["/"] = (_request, response) => response.writeHead(302, { location: "/login" }).end();
  const finishLoading = await reloadSlowly(shop, "", "/login");
  await shop.tab.page.keyboard.type("two ");
  finishLoading();
  await shop.tab.typing();
  await shop.tab.page.keyboard.type("three");
  await draftsAre(shop.browser, "One two three");
  assert.equal((await storedIn(shop.browser, "drafts"))[0].url, shop.url);
});

test("a second reload keeps the keys typed during the first, once", async (t) => {
  const shop = await startComment(t, "One ");
  const { browser, tab, pages } = shop;
  const finishLoading = await reloadSlowly(shop);
  await tab.page.keyboard.type("two ");
  pages["/"] = SHOP;
  await tab.page.reload();
  finishLoading();
  await tab.typing();
  await tab.page.keyboard.type("three");
  await draftsAre(browser, "One two three");
  await tab.page.reload();
  await tab.typing();
  await fieldHas(tab, "One two three");
});

test("a reload in mid-comment brings the card back, with the keys typed meanwhile", async (t) => {
  const { browser, tab, pages } = await startShop(t);
  const { keyboard } = tab.page;
  await tab.comment("#title", "Earlier");
  await tab.pick("#buy");
  await keyboard.type("Make it rex");
  await draftsAre(browser, "Earlier", "Make it rex");

  const finishLoading = await reloadSlowly({ browser, tab, pages }, "<input autofocus>");
  await keyboard.press("Backspace");
  await keyboard.type("d an");
  finishLoading();
  await tab.typing();
  await keyboard.type("d boldd");
  await keyboard.press("Backspace");
  await draftsAre(browser, "Earlier", "Make it red and bold");
  assert.equal(await tab.page.inputValue("input"), "");
});

test("a reload in mid-reply brings the thread back", async (t) => {
  const { browser, tab, send } = await startShop(t);
  await send({ "#buy": "Sent" });
  await tab.click(".pin");
  await tab.typing();
  await tab.page.keyboard.type("Half");
  await until(async () => (await storedIn(browser, "answers")).join() === "Half");
  await tab.page.reload();
  await tab.typing();
  await fieldHas(tab, "Half");
  await tab.page.keyboard.type(" a reply");
  await fieldHas(tab, "Half a reply");
});

test("a comment stays open when the app changes its address", async (t) => {
  const { browser, tab, url } = await startShop(t);
  await tab.pick("#buy");
  await tab.page.keyboard.type("Before");
  await tab.page.evaluate(() => history.pushState(null, "", "/sign-in"));
  await tab.gone(".pin");
  await tab.page.keyboard.type(" and after");
  await draftsAre(browser, "Before and after");
  assert.equal((await storedIn(browser, "drafts"))[0].url, url);
});

test("deleting a note says so and offers undo, and a held key deletes only one", async (t) => {
  const { browser, tab } = await startShop(t);
  await tab.comment("#buy", "One");
  await tab.comment("#save", "Two");
  for (let repeat = 0; repeat < 3; repeat++) await tab.page.keyboard.down("Backspace");
  await tab.page.keyboard.up("Backspace");
  await tab.find(".toast", /Deleted note 2/);
  await draftsAre(browser, "One");
  await tab.click(".toast button", /Undo/);
  await draftsAre(browser, "One", "Two");
});

test("a card left open in one tab takes up what is typed in another", async (t) => {
  const { browser, tab, url } = await startShop(t);
  await tab.pick("#buy");
  await tab.page.keyboard.type("One");
  const other = await browser.annotate(url);
  const typeInBoth = async () => {
    await other.page.bringToFront();
    await other.click(".pin");
    await other.typing();
    await fieldHas(other, "One");
    await other.page.keyboard.type(" two");
    await tab.page.bringToFront();
    await fieldHas(tab, "One two");
    await tab.page.keyboard.type(" three");
    await fieldHas(other, "One two three");
  };
  await typeInBoth();
  await draftsAre(browser, "One two three");

  await tab.submit();
  await tab.click(".pin", /sent/);
  await tab.typing();
  await tab.page.keyboard.type("One");
  await other.page.bringToFront();
  await other.page.keyboard.press("Escape");
  await other.gone(".panel");
  await typeInBoth();
  assert.deepEqual(await storedIn(browser, "answers"), ["One two three"]);
});

test("while browsing, Ctrl+Enter in the page's field is the page's", async (t) => {
  const { tab, pages, stored } = await startShop(t);
  const field = `<textarea onkeydown="if (event.key == 'Enter') document.title = 'Posted'">`;
  pages["/"] = SHOP.replace("</h1>", `</h1>${field}</textarea>`);
  await tab.page.reload();
  await tab.ready();
  await tab.comment("#buy", "Draft");
  await tab.page.keyboard.press("Alt+b");
  await tab.page.click("textarea");
  await tab.page.keyboard.press("Control+Enter");
  assert.equal(await tab.page.title(), "Posted");
  await tab.find(".pin", /draft/);

  await tab.page.click("#save");
  await tab.submit();
  await until(async () => (await stored()).length === 1);
});

test("arrow keys in the picker pass projects by, and Enter chooses one", async (t) => {
  const { world, tab, send } = await startShop(t);
  const agents = [];
  for (const name of ["one", "three", "two"])
    agents.push(await world.agent({ name, cwd: world.project(`${name}-app`) }));
  await send({ "#buy": "For the last" });
  const watches = agents.map((agent) => agent.call("watch_annotations").then(() => agent));

  await tab.press();
  await tab.click(".destination");
  const panel = await tab.panel();
  await panel.getByRole("radio", { name: /^two-app/ }).waitFor();
  const focused = () => panel.evaluate(() => document.activeElement.closest("label")?.textContent);
  await until(async () => {
    await tab.page.keyboard.press("ArrowDown");
    return (await focused()).startsWith("two-app");
  });
  await panel.getByRole("radio", { name: /^Automatic/, checked: true }).waitFor();
  await tab.page.keyboard.press("Enter");
  assert.equal((await Promise.any(watches)).pid, agents[2].pid);
});
