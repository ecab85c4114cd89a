import { SHOP, until } from "../support/index.mjs";

const PRESS_AGAIN_MS = 8000;

export const PAGES = { "/": SHOP };

/** Somebody who keeps sending notes from one browser profile, whatever is killed under them. */
export async function startPerson(world, profile, url) {
  /** The comments for which the toolbar went away, which is the promise that they are sent. */
  const promised = [];
  let browser, tab, interrupt;
  let attempts = 0;
  let killed = false;

  async function startBrowser() {
    browser = await world.browser({ profile, install: false });
    tab = await browser.annotate(url);
    const { processInfo } = await browser.cdp.send("SystemInfo.getProcessInfo");
    person.pid = processInfo.find(({ type }) => type === "browser").id;
    killed = false;
  }

  /** A press dies with a service worker that is killed just then, so a person presses again. */
  async function showToolbar() {
    const own = tab;
    let pressedAt = -Infinity;
    await until(async () => {
      if ((await own.all("[role=toolbar]")).length > 0) return true;
      if (Date.now() - pressedAt < PRESS_AGAIN_MS) return false;
      pressedAt = Date.now();
      await own.press();
    }, "the toolbar");
  }

  async function sendOne() {
    const comment = `${profile} ${++attempts}`;
    // Each note has a route of its own, so that earlier pins are not in the way.
    await tab.page.evaluate((path) => history.pushState(null, "", path), `/${profile}/${attempts}`);
    await showToolbar();
    await tab.ready();
    await tab.pick("#buy");
    await tab.page.keyboard.insertText(comment);
    await tab.submit();
    return comment;
  }

  const person = {
    promised,
    /** The browser's process, once it is up. */
    pid: undefined,

    async sendUntil(signal) {
      while (!signal.aborted) {
        const interrupted = new Promise((resolve) => (interrupt = resolve));
        const sent = sendOne().catch((error) => {
          if (!killed) throw error;
        });
        const comment = await Promise.race([sent, interrupted]);
        if (comment) promised.push(comment);
        if (killed) await browser.close().then(startBrowser);
      }
    },

    killBrowser() {
      killed = true;
      process.kill(person.pid, "SIGKILL");
      person.pid = undefined;
      interrupt();
    },

    async killWorker() {
      await tab.cdp.send("ServiceWorker.enable");
      await tab.cdp.send("ServiceWorker.stopAllWorkers");
    },

    /** Waits until the outbox is empty, and closes the browser. */
    async leave() {
      const status = await browser.status();
      await status.getByText("Connected", { exact: true }).waitFor();
      await until(async () => (await status.getByText("waiting to be sent").count()) === 0);
      await browser.close();
    },
  };

  await world.install(`${world.dir}/${profile}`);
  await startBrowser();
  return person;
}
