import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { tabOf } from "./tab.mjs";
import { PATIENCE_MS, until } from "./until.mjs";

export const EXTENSION_ID = "eeoieeihcplanonjnpelehciholjcihh";

export const LOOPBACK_ONLY = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

/** Playwright's flags that keep a hidden tab running at full speed. */
const NO_THROTTLING = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

/**
 * Chromium with the shipped extension. With `realVisibility` a tab behind another is hidden, as it
 * is for a person. Other `options` go to Playwright.
 */
export async function launchBrowser(
  profile,
  extension,
  { args = [], realVisibility = false, ...options },
) {
  turnOnDeveloperMode(profile);
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    headless: true,
    viewport: null,
    ignoreDefaultArgs: ["--disable-extensions", ...(realVisibility ? NO_THROTTLING : [])],
    args: [
      `--load-extension=${extension}`,
      "--enable-unsafe-extension-debugging",
      "--window-size=1280,860",
      ...LOOPBACK_ONLY,
      ...args,
    ],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const cdp = await context.browser().newBrowserCDPSession();

  const browser = {
    context,
    cdp,

    /** The extension's service worker, once it listens. */
    worker: () =>
      until(async () => {
        const worker = context.serviceWorkers().findLast((w) => w.url().includes(EXTENSION_ID));
        return (await worker?.evaluate(() => chrome.action.onClicked.hasListeners())) && worker;
      }, "the service worker"),

    /** Opens `url` in a new tab, which the extension has not touched. */
    async open(url) {
      const page = await context.newPage();
      if (realVisibility) await stopFocusEmulation(page);
      await page.goto(url);
      return tabOf(browser, page);
    },

    /** Opens `url` and presses the extension's button. */
    async annotate(url) {
      const tab = await browser.open(url);
      await tab.press();
      await tab.ready();
      return tab;
    },

    /** Presses the extension's real toolbar button on a page. */
    async press(page) {
      await page.bringToFront();
      const { targetInfos } = await cdp.send("Target.getTargets", { filter: [{ type: "tab" }] });
      const showing = targetInfos.filter(({ url }) => url === page.url());
      const { targetId } = showing.find((tab) => tab.embedderData?.tabActive) ?? showing.at(-1);
      await cdp.send("Extensions.triggerAction", { id: EXTENSION_ID, targetId });
    },

    /** The icon's badge and tooltip on the active tab. */
    icon: async () =>
      (await browser.worker()).evaluate(async () => {
        const [{ id: tabId }] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
        const badge = await chrome.action.getBadgeText({ tabId });
        return { badge, title: await chrome.action.getTitle({ tabId }) };
      }),

    /** Opens the extension's status page. */
    async status() {
      const page = await context.newPage();
      await page.goto(`chrome-extension://${EXTENSION_ID}/status.html`);
      return page;
    },

    close: () => context.close(),
  };
  await browser.worker();
  return browser;
}

/** Playwright keeps every page visible and focused. Only its own session can turn that off. */
function stopFocusEmulation(page) {
  // oxlint-disable-next-line no-underscore-dangle -- Playwright has no public way to that session
  const session = page._connection.toImpl(page).delegate._mainFrameSession._client;
  return session.send("Emulation.setFocusEmulationEnabled", { enabled: false });
}

/** As a person must, to load an unpacked extension. Without it, a reload disables the extension. */
function turnOnDeveloperMode(profile) {
  const preferences = join(profile, "Default/Preferences");
  if (existsSync(preferences)) return;
  mkdirSync(dirname(preferences), { recursive: true });
  writeFileSync(preferences, JSON.stringify({ extensions: { ui: { developer_mode: true } } }));
}

/** All that is in one of the extension's own stores, or all that has `key`. */
export async function storedIn(browser, name, key, databaseName = "annotation-overlay") {
  return (await browser.worker()).evaluate(
    async ([store, only, from]) => {
      const done = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await done(indexedDB.open(from));
      const all = done(database.transaction(store).objectStore(store).getAll(only));
      database.close();
      return all;
    },
    [name, key, databaseName],
  );
}
