// The comment card, and the list of notes.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { readPng, SHOP, startShop, startWorld, until } from "../support/index.mjs";

const submitted = async (tab, stored) => {
  await tab.submit();
  return until(async () => (await stored()).length > 0 && stored());
};

test("the card takes lines, a composition, intent, severity and a colour", async (t) => {
  const { tab, stored } = await startShop(t);
  const { keyboard } = tab.page;
  const panel = await tab.panel();
  await tab.pick("#buy");
  await panel.getByText("Buy now").waitFor();
  await keyboard.type("One");
  await keyboard.press("Shift+Enter");
  await tab.cdp.send("Input.imeSetComposition", {
    text: "みどり",
    selectionStart: 3,
    selectionEnd: 3,
  });
  for (const key of ["Enter", "Escape"]) {
    await tab.cdp.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key,
      windowsVirtualKeyCode: 229,
    });
  }
  await keyboard.insertText("緑");
  await panel.getByLabel("Intent").selectOption("question");
  await panel.getByLabel("Severity").selectOption("blocking");
  await panel.getByLabel("Intent").selectOption("");
  await panel.getByRole("radio", { name: "Blue" }).click();

  const [{ comment, intent, severity, color }] = await submitted(tab, stored);
  assert.deepEqual(
    [comment, intent, severity, color],
    ["One\n緑", undefined, "blocking", "#4080f0"],
  );
});

/** Clicks a button, and returns while its card still waits for the service worker to start. */
async function startEarly(t) {
  const { tab, stored } = await startShop(t);
  const { x, y } = await tab.page.locator("#buy").boundingBox();
  const panel = await tab.panel();
  await tab.cdp.send("ServiceWorker.enable");
  await tab.cdp.send("ServiceWorker.stopAllWorkers");
  await tab.page.mouse.click(x + 5, y + 5);
  await until(() => panel.evaluate(() => document.hasFocus()));
  return { tab, stored };
}

test("letters typed before the card is drawn are not lost", async (t) => {
  const { tab, stored } = await startEarly(t);
  await tab.page.keyboard.type("Quick fingers");
  await tab.typing();
  assert.equal((await submitted(tab, stored))[0].comment, "Quick fingers");
});

test("a Submit that is pressed before the card is drawn has the words", async (t) => {
  const { tab, stored } = await startEarly(t);
  for (const key of ["r", "e", "x", "Backspace", "d", "Control+Enter"])
    await tab.page.keyboard.press(key);
  assert.equal((await until(async () => (await stored())[0])).comment, "red");
});

test("an image that is pasted just before Submit goes with the note", async (t) => {
  const { tab, stored } = await startShop(t);
  await tab.pick("#buy");
  await (
    await tab.panel()
  ).evaluate(async () => {
    const canvas = new OffscreenCanvas(40, 40);
    canvas.getContext("2d").fillRect(0, 0, 9, 9);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(
      new File([await canvas.convertToBlob()], "a.png", { type: "image/png" }),
    );
    const init = { bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { ...init, clipboardData }));
    document.activeElement.dispatchEvent(
      new KeyboardEvent("keydown", { ...init, key: "Enter", ctrlKey: true }),
    );
  });
  assert.equal((await until(async () => (await stored())[0])).referencePaths.length, 1);
});

test("Escape keeps what was typed, and Delete removes the note", async (t) => {
  const { tab } = await startShop(t);
  const panel = await tab.panel();
  await tab.pick("#buy");
  await tab.page.keyboard.type("Keep me");
  await tab.page.keyboard.press("Escape");
  await panel.getByRole("dialog").waitFor({ state: "detached" });
  await tab.click(".pin");
  assert.equal(await panel.getByRole("textbox", { name: "Comment" }).inputValue(), "Keep me");
  await panel.getByRole("button", { name: "Delete" }).click();
  await tab.gone(".pin");
});

/** Pastes or drops files into the card: small images of a type, or else text that claims to be one. */
function deliver(field, how, types) {
  return field.evaluate(
    async (target, [type, kinds]) => {
      const canvas = new OffscreenCanvas(8, 6);
      Object.assign(canvas.getContext("2d"), { fillStyle: "#00f" }).fillRect(0, 0, 8, 6);
      const data = new DataTransfer();
      for (const kind of kinds) {
        const content = kind ? await canvas.convertToBlob({ type: kind, quality: 1 }) : "words";
        data.items.add(new File([content], "sample.png", { type: "image/png" }));
      }
      const init = { bubbles: true, clipboardData: data, dataTransfer: data };
      target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, init));
    },
    [how, types],
  );
}

test("reference images are pasted, dropped, converted, removed and limited", async (t) => {
  const { tab, stored } = await startShop(t);
  const panel = await tab.panel();
  const field = panel.getByRole("textbox", { name: "Comment" });
  await tab.pick("#buy");
  await deliver(field, "paste", ["image/webp"]);
  await panel.getByAltText("Reference image 1").waitFor();
  await deliver(field, "drop", [null]);
  await panel.getByText("sample.png is not an image that can be read").waitFor();
  await deliver(field, "drop", Array(10).fill("image/jpeg"));
  await panel.getByText("A note holds up to 10 images").waitFor();
  await panel.getByRole("button", { name: "Remove image 10" }).click();

  const [{ referencePaths }] = await submitted(tab, stored);
  assert.equal(referencePaths.length, 9);
  assert.equal(readPng(referencePaths[0]).count("#0000ff"), 8 * 6);
});

test("the list shows this page and this site, and copies and exports them", async (t) => {
  const { browser, tab, url, send } = await startShop(t);
  await send({ "#buy": "Sent from home" });
  await tab.press();
  await tab.comment("#save", "Draft at home");
  await tab.page.goto(`${url}about`);
  await tab.ready();
  await tab.comment("#title", "Draft on about");
  await tab.click("button", /All notes/);
  const panel = await tab.panel();
  const rows = () => panel.locator(".row-text").allTextContents();
  await panel.getByText("Draft on about").waitFor();
  assert.deepEqual(await rows(), ["Draft on about"]);

  const exported = async (name) => {
    const download = tab.page.waitForEvent("download");
    await panel.getByRole("button", { name: `Export ${name}` }).click();
    return readFile(await (await download).path());
  };
  assert.match(JSON.stringify(JSON.parse(await exported("JSON"))), /Draft on about/);
  assert.match(String(await exported("MD")), /Draft on about/);
  assert.ok(readPng(await exported("PNG")).count("#e94560") > 100);

  await panel.getByRole("button", { name: "This site" }).click();
  assert.deepEqual(await rows(), ["Draft on about", "Sent from home", "Draft at home"]);
  await panel.getByRole("button", { name: "Copy as Markdown" }).click();
  await panel.getByText("Copied").waitFor();
  const { page: pad } = await browser.open("data:text/html,<textarea></textarea>");
  await pad.locator("textarea").press("Control+V");
  assert.match(
    await pad.locator("textarea").inputValue(),
    /Sent from home.*Draft at home.*Draft on about/s,
  );
});

test("the card works on a cross-origin isolated page that forbids frames", async (t) => {
  const world = await startWorld(t);
  const headers = {
    "content-type": "text/html",
    "content-security-policy": "default-src 'none'",
    "cross-origin-embedder-policy": "require-corp",
    "cross-origin-opener-policy": "same-origin",
  };
  const url = await world.serve((_request, response) => response.writeHead(200, headers).end(SHOP));
  const tab = await (await world.browser()).annotate(url);
  await tab.page.reload();
  await tab.ready();
  await tab.comment("#buy", "Still here");
  await tab.submit();
  const { annotations } = await (await world.agent()).call("watch_annotations");
  assert.equal(annotations[0].comment, "Still here");
});

test("a mark and words that come before the panel's frame is ready are kept", async (t) => {
  const { browser, url, stored } = await startShop(t);
  const worker = await browser.worker();
  // The frame is ready once the service worker says so to the overlay, so hold that message back.
  await worker.evaluate(() => {
    const released = new Promise((resolve) => (globalThis.release = resolve));
    chrome.runtime.onConnect.addListener((port) => {
      const post = port.postMessage.bind(port);
      port.postMessage = (message) => {
        if (message.args?.[0]?.type !== "ready") return post(message);
        globalThis.isHeld = true;
        void released.then(() => post(message));
      };
    });
  });
  const tab = await browser.open(`${url}about`);
  await tab.press();
  await tab.find(".shield");
  await until(() => worker.evaluate(() => globalThis.isHeld), "the frame to connect");
  const { x, y } = await tab.page.locator("#buy").boundingBox();
  await tab.page.mouse.click(x + 5, y + 5);
  await tab.page.keyboard.type("bold");
  await worker.evaluate(() => globalThis.release());
  await tab.typing();
  assert.equal((await submitted(tab, stored))[0].comment, "bold");
});
