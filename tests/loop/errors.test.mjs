// An exception in a handler on one of the extension's ports is never silent.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startShop, until } from "../support/index.mjs";

/** Makes every write to one of the service worker's stores throw, and collects what it logs. */
async function breakStore(browser, store) {
  const worker = await browser.worker();
  await worker.evaluate((name) => {
    globalThis.logged = [];
    console.error = (...parts) => globalThis.logged.push(parts.map((p) => p.stack ?? p).join(" "));
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name === name) throw new TypeError("the disk is broken");
      return put.apply(this, args);
    };
  }, store);
  return () => until(() => worker.evaluate(() => globalThis.logged[0]), "the worker's log");
}

test("a handler's exception is logged with its stack, and reaches the caller", async (t) => {
  const { browser, tab } = await startShop(t);
  const firstLogged = await breakStore(browser, "drafts");
  await tab.pick("#buy");
  await tab.find(".toast", /will not survive a reload. the disk is broken/);
  assert.match(await firstLogged(), /saveDraft threw: TypeError: the disk is broken\n\s+at /);
});

test("a failed call that nobody awaits is logged at both ends", async (t) => {
  const { browser, tab } = await startShop(t);
  const firstLogged = await breakStore(browser, "settings");
  const inPage = [];
  tab.page.on("console", (message) => inPage.push(message.text()));
  await tab.click("button", /^Live/);
  assert.match(await firstLogged(), /savePreferences threw: TypeError: the disk is broken/);
  await until(
    () => inPage.some((line) => /savePreferences failed.*the disk is broken/.test(line)),
    "the content script's log",
  );
});
