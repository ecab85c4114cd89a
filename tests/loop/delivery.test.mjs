// From Submit to the agent, whatever is running and whatever dies on the way.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { hostOf, readPng, socketsOf, startShop, until } from "../support/index.mjs";
import { changeLauncher, stopHost } from "./launcher.mjs";

const comments = (notes) => notes.map(({ comment }) => comment);

async function outboxEmpties(browser) {
  const status = await browser.status();
  await status.getByText("Connected", { exact: true }).waitFor();
  await status.getByText("waiting to be sent").waitFor({ state: "detached" });
  await status.close();
}

test("a note sent with no agent is there when one starts, with its picture", async (t) => {
  const { world, tab, send } = await startShop(t);
  const toolbar = await tab.find("[role=toolbar]");
  await send({ "#buy": "Make it green" });

  const { annotations } = await (await world.agent()).call("read_annotations");
  assert.deepEqual(comments(annotations), ["Make it green"]);
  assert.equal(annotations[0].selector, "#buy");
  const picture = readPng(annotations[0].screenshotPath);
  assert.ok(picture.count("#e94560") > 100, "the mark is in the picture");
  assert.equal(picture.count("#ffffff", toolbar, 0), picture.count("#808080", toolbar, 255));
});

test("two servers work at once, and none of our processes has a network socket", async (t) => {
  const { world, url, send } = await startShop(t);
  const agents = [await world.agent({ name: "one" }), await world.agent({ name: "two" })];
  for (const [agent, selector] of [
    [agents[0], "#buy"],
    [agents[1], "#save"],
  ]) {
    const watching = agent.call("watch_annotations");
    await send({ [selector]: `About ${selector}` });
    assert.deepEqual(comments((await watching).annotations), [`About ${selector}`]);
    assert.equal((await agent.call("capture_page")).tabUrl, url);
  }
  for (const pid of [await hostOf(world), ...agents.map((agent) => agent.pid)]) {
    assert.deepEqual([...new Set(socketsOf(pid))], ["unix"]);
  }
});

test("a host killed before it commits loses nothing", async (t) => {
  const { world, browser, tab, stored } = await startShop(t);
  await tab.comment("#buy", "Before the commit");
  const host = await hostOf(world);
  process.kill(host, "SIGSTOP");
  await tab.submit();
  assert.deepEqual(await stored(), []);
  process.kill(host, "SIGKILL");

  await outboxEmpties(browser);
  assert.deepEqual(comments(await stored()), ["Before the commit"]);
});

test("a host killed between its commit and its acknowledgement doubles nothing", async (t) => {
  const { world, browser, tab, stored } = await startShop(t);
  const [valve, shut] = [join(world.dir, "valve.cjs"), join(world.dir, "shut")];
  writeFileSync(
    valve,
    `process.stdin.on("data", (bytes) =>
      require("fs").existsSync(${JSON.stringify(shut)}) || process.stdout.write(bytes));`,
  );
  const first = await hostOf(world);
  changeLauncher(world, (script) =>
    script.replace(/host\n$/, `host | ${process.execPath} ${valve}\n`),
  );
  process.kill(first, "SIGKILL");
  await until(async () => (await hostOf(world)) !== first);
  await outboxEmpties(browser);
  await tab.page.bringToFront();

  await tab.comment("#buy", "After the commit");
  writeFileSync(shut, "");
  await tab.submit();
  await until(async () => (await stored()).length === 1);
  const status = await browser.status();
  await status.getByText("1 message waiting to be sent").waitFor();
  rmSync(shut);
  process.kill(await hostOf(world), "SIGKILL");

  await outboxEmpties(browser);
  assert.deepEqual(comments(await stored()), ["After the commit"]);
});

test("a server killed in the middle of a submit leaves the note to the next", async (t) => {
  const { world, tab, send } = await startShop(t);
  const doomed = await world.agent({ name: "doomed" });
  const interrupted = assert.rejects(doomed.call("watch_annotations"));
  await tab.find(".destination", /doomed/);
  process.kill(doomed.pid, "SIGSTOP");
  await send({ "#buy": "For whoever lives" });
  process.kill(doomed.pid, "SIGKILL");
  await interrupted;

  const { annotations } = await (await world.agent()).call("watch_annotations");
  assert.deepEqual(comments(annotations), ["For whoever lives"]);
});

test("with no host, a note waits in the outbox through a browser restart", async (t) => {
  const { world, browser, tab, stored } = await startShop(t);
  const restore = await stopHost(world);
  await tab.find(".destination", /Not connected/);
  await tab.comment("#buy", "Patient");
  await tab.submit();
  await tab.click(".pin");
  await (await tab.panel()).getByText("annotation-overlay doctor").waitFor();
  assert.equal((await browser.icon()).badge, "1");
  await browser.close();

  restore();
  await outboxEmpties(await world.browser({ install: false }));
  const notes = await stored();
  assert.deepEqual(comments(notes), ["Patient"]);
});

test("a picture of several megabytes crosses the native port whole, both ways", async (t) => {
  const { world, tab, stored } = await startShop(t);
  const noise = Object.assign(new PNG({ width: 900, height: 900 }), {
    data: randomBytes(900 * 900 * 4),
  });
  const buffer = PNG.sync.write(noise);
  await tab.pick("#buy");
  const panel = await tab.panel();
  await tab.page.keyboard.insertText("Like this 😀");
  await panel
    .locator("[type=file]")
    .setInputFiles({ name: "noise.png", mimeType: "image/png", buffer });
  await panel.getByAltText("Reference image 1").waitFor();
  await tab.submit();
  await until(async () => (await stored()).length === 1);

  const [note] = (await (await world.agent()).call("read_annotations")).annotations;
  assert.equal(note.comment, "Like this 😀");
  assert.ok(readFileSync(note.referencePaths[0]).equals(buffer));
  await tab.click(".pin", /seen/i);
  const shown = await panel.getByAltText("Reference image 1").getAttribute("src");
  assert.ok(shown === `data:image/png;base64,${buffer.toString("base64")}`);
});

test("a comment over the limit stays open with the reason, and goes once it is shorter", async (t) => {
  const { tab, stored } = await startShop(t);
  await tab.pick("#buy");
  const panel = await tab.panel();
  await tab.page.keyboard.insertText("x".repeat(20_001));
  await panel.getByText("Take out 1 to go on").waitFor();
  await tab.page.keyboard.press("Control+Enter");

  await tab.find(".toast", /20,?000/);
  assert.deepEqual(await stored(), []);
  await tab.typing();
  await tab.page.keyboard.press("Backspace");
  await tab.submit();
  const [note] = await until(async () => (await stored()).length === 1 && stored());
  assert.equal(note.number, 1);
});
