// What the user is told after Submit, and what they can do with a note that has not arrived.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { hostOf, startShop, storedIn, until } from "../support/index.mjs";
import { changeLauncher, stopHost } from "./launcher.mjs";

const holds = (stored, ...expected) =>
  until(async () => {
    const comments = (await stored()).map(({ comment }) => comment);
    return comments.toSorted().join() === expected.toSorted().join();
  }, `the store to hold ${expected}`);

/** Returns what unlocks it. */
async function lockStore(world) {
  const locker = spawn("sqlite3", [
    "-cmd",
    ".timeout 9000",
    join(world.home, "store/notes.sqlite"),
  ]);
  world.defer(() => locker.kill());
  locker.stdin.write("BEGIN IMMEDIATE; SELECT 'locked';\n");
  await once(locker.stdout, "data");
  return () => locker.stdin.end();
}

/** Until `heal` is called, every call that mentions `words` meets this fault on its way. */
async function breakCallsWith(browser, words, fault) {
  const worker = await browser.worker();
  await worker.evaluate(
    ([bad, kind]) => {
      const { stringify } = JSON;
      globalThis.heal = () => void (JSON.stringify = stringify);
      JSON.stringify = (value, ...rest) => {
        const json = stringify(value, ...rest);
        if (!/submit|act/.test(value?.call?.method) || !json.includes(bad)) return json;
        if (kind === "refusal") return json.replace(bad, "x".repeat(20_001));
        throw new Error("An error of no known kind.");
      };
    },
    [words, fault],
  );
  return () => worker.evaluate(() => globalThis.heal());
}

test("with the store locked nothing is called sent, and the cause is named", async (t) => {
  const { world, browser, tab, stored, send } = await startShop(t);
  await world.agent();
  await tab.find(".destination", /test-agent/);
  await send({ "#title": "First" });
  await tab.press();
  await tab.comment("#buy", "Second");
  await tab.gone(".toast");
  const unlock = await lockStore(world);
  await tab.submit();

  await tab.find(".undelivered", /^1 note not sent yet.*locked by another process/);
  assert.deepEqual(await tab.all(".toast"), []);
  await tab.find(".pill", /1 waiting, 1 not sent/);
  await tab.press();
  await tab.find(".destination", /Not delivering/);
  const status = await browser.status();
  await status.getByRole("alert").getByText("locked by another process").first().waitFor();

  unlock();
  await holds(stored, "First", "Second");
  await tab.gone(".undelivered");
});

test("a Submit that ends late does not hide the question that an agent asked meanwhile", async (t) => {
  const { world, browser, tab, send } = await startShop(t);
  const agent = await world.agent();
  await send({ "#title": "First" });
  await tab.press();
  await tab.comment("#buy", "Second");
  await tab.gone(".toast");
  const unlock = await lockStore(world);
  await tab.page.keyboard.press("Control+Enter");
  await until(async () => (await storedIn(browser, "outbox")).length === 1);
  await agent.call("set_annotation_mode", { enabled: true, message: "Which one?" });
  unlock();

  await tab.find(".toast", /1 note/);
  await tab.find(".agent-question", /Which one\?/);
});

test("a note that keeps failing holds up no other, in its Submit or a later one", async (t) => {
  const { browser, tab, stored, send } = await startShop(t);
  const heal = await breakCallsWith(browser, "Bad", "error");
  await tab.comment("#title", "Bad");
  await tab.comment("#buy", "Beside it");
  await tab.submit();
  await tab.find(".toast", /Saved 1 note/);
  await tab.find(".undelivered", /^1 note not sent yet. An error of no known kind/);
  await send({ "#save": "After it" });
  await holds(stored, "Beside it", "After it");

  await heal();
  await holds(stored, "Bad", "Beside it", "After it");
  assert.ok((await stored()).every(({ screenshotPath }) => screenshotPath));
});

test("a note that stops the host each time holds up no other", async (t) => {
  const { world, tab, stored } = await startShop(t);
  const filter = join(world.dir, "filter.cjs");
  await writeFile(
    filter,
    `process.stdin.on("data", (bytes) =>
      bytes.includes("Fatal") ? process.exit() : process.stdout.write(bytes));`,
  );
  const first = await hostOf(world);
  changeLauncher(world, (script) => script.replace("exec", `${process.execPath} ${filter} |`));
  process.kill(first, "SIGKILL");
  await until(async () => (await hostOf(world)) !== first);
  await tab.comment("#title", "Fatal");
  await tab.comment("#buy", "Beside it");
  await tab.submit();
  await holds(stored, "Beside it");
  await tab.find(".undelivered", /^1 note not sent yet/);
});

test("an action waits for a failing one on the same note, and not on another", async (t) => {
  const { world, browser, tab, send } = await startShop(t);
  const [one, two] = await send({ "#buy": "One", "#save": "Two" });
  const heal = await breakCallsWith(browser, "Bad", "error");
  const threadOf = async ({ id }) =>
    (JSON.parse((await world.run(["show", id, "--json"])).stdout).thread ?? []).map((m) => m.text);
  for (const [number, replies] of [
    [1, ["Bad", "Later"]],
    [2, ["Other"]],
  ]) {
    await tab.click(".pin", new RegExp(`^Note ${number}`));
    await (await tab.panel()).getByText(number === 1 ? "One" : "Two", { exact: true }).waitFor();
    await tab.typing();
    for (const reply of replies) {
      await tab.page.keyboard.type(reply);
      await tab.page.keyboard.press("Enter");
    }
    await tab.page.keyboard.press("Escape");
    await tab.gone(".panel");
  }
  await until(async () => (await threadOf(two)).join() === "Other");
  assert.deepEqual(await threadOf(one), []);
  await tab.find(".undelivered", /^2 changes not sent yet/);

  await heal();
  await until(async () => (await threadOf(one)).join() === "Bad,Later");
});

test("a note that the host refuses opens with the reason, and the others go", async (t) => {
  const { browser, tab, stored } = await startShop(t);
  await breakCallsWith(browser, "Bad", "refusal");
  await tab.comment("#title", "Bad");
  await tab.comment("#buy", "Good");
  await tab.page.keyboard.press("Control+Enter");
  await tab.find(".toast.bad", /^Saved 1 note.* Note 1 was not sent.*the limit is 20000/);
  await tab.find("[role=toolbar] .count", /^1$/);
  await (await tab.panel()).getByText("the limit is 20000").waitFor();
  await holds(stored, "Good");
});

test("with no host, a queued note can be exported, edited and deleted", async (t) => {
  const { world, browser, tab, stored } = await startShop(t);
  const restore = await stopHost(world);
  await tab.find(".destination", /Not connected/);
  const comments = { "#title": "Kept", "#buy": "Edited", "#save": "Deleted" };
  for (const [selector, words] of Object.entries(comments)) await tab.comment(selector, words);
  await tab.submit();
  await tab.find(".undelivered", /^3 notes not sent yet. The program stopped/);
  const panel = await tab.panel();
  const press = (name) => panel.getByRole("button", { name, exact: true }).press("Enter");
  const exported = async (name) => {
    const [download] = await Promise.all([tab.page.waitForEvent("download"), press(name)]);
    return readFile(await download.path(), "utf8");
  };

  await tab.click(".pin", /^Note 3/);
  assert.match(await exported("Export MD"), /Kept.*Edited.*Deleted/s);
  const input = await exported("Export JSON");
  await press("Delete");
  await tab.find(".toast", /Deleted note 3/);
  await tab.click(".pin", /^Note 2/);
  await press("Edit");
  await tab.typing();
  await tab.page.keyboard.type(" offline");
  await tab.submit();
  await tab.find(".undelivered", /^2 notes/);

  restore();
  await holds(stored, "Kept", "Edited offline");
  await until(async () => (await storedIn(browser, "outbox")).length === 0);
  const { code, stderr } = await world.run(["import", "-"], { input });
  assert.equal(code, 0, stderr);
  assert.ok((await stored()).find(({ comment }) => comment === "Deleted").cropPath);
});

test("a note deleted while a slow host is storing it does not stay stored", async (t) => {
  const { world, tab, stored } = await startShop(t);
  await tab.comment("#buy", "Kept");
  await tab.comment("#save", "Deleted");
  const host = await hostOf(world);
  process.kill(host, "SIGSTOP");
  try {
    await tab.submit();
    await tab.find(".undelivered", /has not answered yet/);
    await tab.click(".pin", /^Note 2/);
    await (await tab.panel()).getByRole("button", { name: "Delete" }).press("Enter");
    await tab.find(".toast", /Deleted note 2/);
  } finally {
    process.kill(host, "SIGCONT");
  }
  await holds(stored, "Kept");
});
