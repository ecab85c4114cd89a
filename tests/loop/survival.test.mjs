// Unsent work outlives the page, the service worker, the extension and the browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hostOf, readPng, startShop, startWorld, storedIn, until } from "../support/index.mjs";
import { changeLauncher } from "./launcher.mjs";

const runningBuild = async (browser) =>
  (await browser.worker()).evaluate(() => chrome.runtime.getManifest().version_name);

/** Types into a new comment, and waits until that and its crop are on disk. */
async function halfType({ browser, tab }, words) {
  await tab.pick("#buy");
  await tab.page.keyboard.type(words);
  await until(async () => {
    const [{ draft }] = await storedIn(browser, "drafts");
    return draft.comment === words && draft.marks[0].crop;
  });
}

async function finishAndSubmit(tab, stored) {
  await tab.ready();
  await tab.click(".pin");
  await tab.typing();
  await tab.page.keyboard.type(" thought");
  await tab.submit();
  const [note] = await until(async () => (await stored()).length === 1 && stored());
  assert.equal(note.comment, "Half a thought");
  return note;
}

test("a half-typed comment outlives a reload of the extension", async (t) => {
  const shop = await startShop(t);
  const { browser, tab, stored } = shop;
  await halfType(shop, "Half a");
  const reborn = browser.context.waitForEvent("serviceworker");
  await (await browser.worker()).evaluate(() => void setTimeout(() => chrome.runtime.reload()));
  await tab.page.locator("annotation-overlay").waitFor({ state: "detached" });
  await reborn;
  await until(async () => /1 not sent/.test((await browser.icon()).title));
  await tab.press();
  await finishAndSubmit(tab, stored);
});

test("a half-typed comment and its crop outlive the browser", async (t) => {
  const shop = await startShop(t);
  const { world, browser, pages, url, stored } = shop;
  await halfType(shop, "Half a");
  await browser.close();
  pages["/"] = pages["/"].replace("#ddd", "#0f0");

  await finishAndSubmit(await (await world.browser({ install: false })).annotate(url), stored);
  const { content } = await (await world.agent()).result("read_annotations");
  const crop = readPng(JSON.parse(content[0].text).annotations[0].cropPath);
  assert.ok(crop.count("#dddddd") > 1000, "the crop shows the button as it was when marked");
  assert.equal(crop.count("#00ff00"), 0);
});

test("typing goes on while the browser stops the service worker", async (t) => {
  const { tab, stored } = await startShop(t);
  await tab.pick("#buy");
  await tab.page.keyboard.type("Before");
  await tab.cdp.send("ServiceWorker.enable");
  await tab.cdp.send("ServiceWorker.stopAllWorkers");
  await tab.page.keyboard.type(" and after");
  await tab.submit();
  const [note] = await until(async () => (await stored()).length === 1 && stored());
  assert.equal(note.comment, "Before and after");
});

/** Installs, and makes the extension's folder that of another build. Gives the right build. */
async function installStale(world) {
  await world.install(join(world.dir, "profile"));
  const path = join(world.home, "extension/manifest.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...manifest, version_name: "stale" }));
  return manifest.version_name;
}

test("after an upgrade the extension reloads itself", async (t) => {
  const world = await startWorld(t);
  const build = await installStale(world);
  changeLauncher(world, () => "#!/bin/sh\nexit 1\n");
  const browser = await world.browser({ install: false });
  assert.equal(await runningBuild(browser), "stale");

  await world.install(join(world.dir, "profile"));
  await until(async () => (await runningBuild(browser)) === build);
});

test("an extension that a reload does not upgrade reloads once, and then works", async (t) => {
  const world = await startWorld(t);
  await installStale(world);
  const log = join(world.dir, "starts");
  changeLauncher(world, (script) => script.replace("exec", `echo >> ${log}\nexec`));
  const browser = await world.browser({ install: false });
  const starts = () => readFileSync(log, "utf8").length;
  await until(() => starts() === 2);

  await browser.worker();
  await (await browser.status()).getByText("Connected", { exact: true }).waitFor();
  assert.equal(starts(), 2);
});

test("the status page says which side is outdated, and when the host is missing", async (t) => {
  const world = await startWorld(t);
  await world.install(join(world.dir, "another-profile"));
  const browser = await world.browser({ install: false });
  const status = await browser.status();
  await status.getByText("This browser cannot find the program").waitFor();

  const { version_name: build } = JSON.parse(
    readFileSync(join(world.home, "extension/manifest.json")),
  );
  await world.install(join(world.dir, "profile"));
  await status.reload();
  await status.getByText("Connected", { exact: true }).waitFor();

  const json = Buffer.from(
    JSON.stringify({ type: "welcome", protocol: 99, version: "9.0.0", build }),
  );
  const frame = join(world.dir, "welcome");
  writeFileSync(frame, Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), json]));
  changeLauncher(world, () => `#!/bin/sh\ncat ${frame}\nexec cat > /dev/null\n`);
  process.kill(await hostOf(world), "SIGKILL");
  await status.getByText("The extension is older than the program (9.0.0)").waitFor();
});

test("a page that comes back from the browser's cache drops drafts sent meanwhile", async (t) => {
  const ignoreDefaultArgs = ["--disable-extensions", "--disable-back-forward-cache"];
  const { world, browser, tab, url, stored } = await startShop(t, { ignoreDefaultArgs });
  await tab.comment("#buy", "Sent from the other tab");
  // The browser caches no page that holds our frame, so this one gets only the draft.
  await tab.page.keyboard.press("Escape");
  await tab.gone("[role=toolbar]");
  await tab.page.reload();
  await until(async () => (await storedIn(browser, "drafts")).length === 1);
  await (await world.agent()).call("capture_page");
  await tab.page.evaluate(() => (window.isSamePage = true));
  await tab.page.goto(`${url}about`);

  const other = await browser.annotate(url);
  await other.find(".pin");
  await other.submit();
  await until(async () => (await stored()).length === 1);
  await other.page.close();

  await tab.page.bringToFront();
  await tab.cdp.send("Runtime.evaluate", { expression: "history.back()" });
  const expression = "window.isSamePage";
  await until(async () => (await tab.cdp.send("Runtime.evaluate", { expression })).result.value);
  await tab.find(".pin", /, seen/);
  await tab.page.keyboard.press("Control+Shift+A");
  await tab.find("[role=toolbar]");
  await tab.gone("[role=toolbar] .count");
});

test("a Submit does not wait long for the source line from a host that is stuck", async (t) => {
  const { world, browser, tab, stored } = await startShop(t);
  await tab.page.evaluate(() => {
    const loc = { file: "src/Shop.svelte", line: 3, column: 0 };
    Reflect.set(document.querySelector("#buy"), "__svelte_meta", { loc });
  });
  const host = await hostOf(world);
  process.kill(host, "SIGSTOP");
  try {
    await tab.comment("#buy", "While it is stuck");
    await tab.page.keyboard.press("Control+Enter");
    // A draft is locked from the press on, since a change to it would be lost.
    await tab.page.keyboard.press("Delete");
    await tab.gone("[role=toolbar]");
    assert.equal((await storedIn(browser, "outbox")).length, 1);
  } finally {
    process.kill(host, "SIGCONT");
  }
  assert.equal((await until(async () => (await stored())[0])).comment, "While it is stuck");
});
