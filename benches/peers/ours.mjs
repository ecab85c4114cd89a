import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newId, startExtension } from "../../tests/core/extension.mjs";
import { BINARY, hostOf, until } from "../../tests/support/index.mjs";
import {
  BUTTON,
  COMMENT,
  connect,
  measureServer,
  medianOf,
  peakMegabytes,
  time,
} from "./measure.mjs";
import { MOST_READ_WHOLE } from "./reads.mjs";

/** The browser allows two pictures a second, and a person is slower than that. */
const PAUSE_MS = 1100;

export async function measureOurs(world, app) {
  const start = (cwd = app.root) => connect(world, BINARY, ["server"], cwd);
  const rows = await measureServer(start);
  const browser = await world.browser();
  const tab = await browser.open(app.url);
  await tab.page.waitForSelector(BUTTON);
  rows.scriptBytes = await extensionScriptBytes(tab);

  const server = await start();
  await tab.press();
  await tab.find(".destination", /benchmark/);
  const host = await hostOf(world);
  Object.assign(rows, await measureLoop(world, tab, server));
  rows.peakMegabytes = [server.pid, host].map(peakMegabytes);
  rows.pageCanSend = await pageCanSend(tab, server);
  const other = await start(world.project("blog"));
  rows.othersNotesSeen = (await other.call("read_annotations")).count;

  await Promise.all([browser.close(), server.close()]);
  return { rows, fill: await startFilling(world, app, start) };
}

/** The source of every script that the extension has run in the page. */
async function extensionScriptBytes({ cdp }) {
  let bytes = 0;
  cdp.on("Debugger.scriptParsed", ({ url, length }) => {
    if (url.startsWith("chrome-extension:")) bytes += length;
  });
  await cdp.send("Debugger.enable");
  await cdp.send("Debugger.disable");
  return bytes;
}

async function measureLoop(world, tab, server) {
  const rows = {};
  const show = async () => {
    await server.call("set_annotation_mode", { enabled: true });
    await tab.ready();
  };
  let taken;
  rows.submitMs = await medianOf(9, async () => {
    if (taken) await world.run(["delete", taken.annotations[0].id]);
    // Otherwise the watch would return with word of that deletion.
    await server.call("read_annotations");
    await show();
    await tab.comment(BUTTON, COMMENT);
    const watch = server.call("watch_annotations", { detail: "brief" });
    await sleep(PAUSE_MS);
    const ms = await time(() => Promise.all([tab.page.keyboard.press("Control+Enter"), watch]));
    taken = await watch;
    if (taken.pictures !== 2) throw new Error(`A picture is missing: ${JSON.stringify(taken)}`);
    return ms;
  });
  const [note] = taken.annotations;
  rows.note = { bytes: JSON.stringify(note).length, selector: note.selector, source: note.source };
  rows.note.matches = await tab.page.locator(note.selector).count();

  rows.modeMs = await medianOf(9, async (run) => {
    await sleep(200);
    return time(() => server.call("set_annotation_mode", { enabled: run % 2 === 1 }));
  });
  rows.captureMs = await medianOf(9, async () => {
    await sleep(PAUSE_MS);
    return time(() => server.call("capture_page"));
  });
  rows.replyMs = await medianOf(9, () => replyToPin(tab, server, note));
  return rows;
}

/** From sending `reply` until the pin has changed and its frame is being drawn. */
async function replyToPin(tab, server, { id: annotationId }) {
  await tab.inOverlay((root) => {
    globalThis.pinChanged = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!/question/i.test(root.querySelector(".pin").ariaLabel)) return;
        observer.disconnect();
        resolve(performance.timeOrigin + performance.now());
      });
      observer.observe(root, { subtree: true, attributes: true, childList: true });
    });
  });
  await sleep(200);
  const sent = performance.timeOrigin + performance.now();
  await server.call("reply", { annotationId, message: "Which green?" });
  const shown = await tab.page.evaluate(() => globalThis.pinChanged);
  await tab.click(".pin");
  await tab.typing();
  await tab.page.keyboard.insertText("Any");
  await tab.page.keyboard.press("Enter");
  await until(async () => !/question/i.test((await tab.find(".pin")).label));
  await tab.page.keyboard.press("Escape");
  return shown - sent;
}

/** The page sends the events and messages of marking and submitting. */
async function pageCanSend(tab, server) {
  await server.call("set_annotation_mode", { enabled: true });
  await tab.ready();
  await tab.page.evaluate((selector) => {
    const button = document.querySelector(selector);
    const { x, y } = button.getBoundingClientRect();
    for (const target of [button, document.querySelector("annotation-overlay")]) {
      const init = { bubbles: true, composed: true, clientX: x + 5, clientY: y + 5 };
      for (const type of ["pointerdown", "pointerup", "click"])
        target.dispatchEvent(new PointerEvent(type, init));
      target.dispatchEvent(
        new KeyboardEvent("keydown", { ...init, key: "Enter", code: "Enter", ctrlKey: true }),
      );
    }
    postMessage({ type: "submit" }, "*");
  }, ".card button");
  await sleep(PAUSE_MS);
  return (await server.call("read_annotations")).count > 1;
}

/** Fills the store with copies of the real note, through a real host. */
async function startFilling(world, app, start) {
  let extension = await startExtension(world);
  const [real] = (await extension.call("site", { url: app.url })).notes;
  await extension.close();
  const [mark] = real.marks;
  const crop = readFileSync(join(world.home, `store/pictures/${mark.crop.picture}.png`), "base64");
  let stored = 1;

  async function submitCopies(count, ownPictures) {
    const pictures = [];
    const notes = Array.from({ length: count }, () => {
      if (ownPictures) pictures.push({ id: newId(), base64: crop });
      const picture = pictures.at(-1)?.id ?? mark.crop.picture;
      const marks = [{ ...mark, crop: { ...mark.crop, picture } }];
      return { ...real, marks, id: newId(), number: ++stored };
    });
    const url = `${app.url}?page=${stored}`;
    await extension.submit(notes, { url, pictures, screenshot: real.screenshot });
    extension.heard.length = 0;
  }

  async function fill(size) {
    extension = await startExtension(world);
    while (stored < size) await submitCopies(Math.min(500, size - stored), size <= MOST_READ_WHOLE);
    // Like the peer's, our notes are read with no browser running.
    await extension.close();
    const server = await start();
    return { ...server, read: (cursor) => server.call("read_annotations", { cursor }) };
  }
  return fill;
}
