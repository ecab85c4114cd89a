// Taking a note back, undoing an accept, questions on finished notes, and a project that has moved.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SHOP, startShop, startWorld, until } from "../support/index.mjs";

const comments = ({ annotations }) => annotations.map(({ comment }) => comment);
const statusIn = (panel, text) => panel.getByRole("status").getByText(text).waitFor();
const button = (panel, name) => panel.getByRole("button", { name, exact: true });

/** Two sent notes, which the agent "ada" has taken. */
async function startTaken(t) {
  const shop = await startShop(t);
  const [panel, ada] = [await shop.tab.panel(), await shop.world.agent({ name: "ada" })];
  const ids = (await shop.send({ "#buy": "One", "#save": "Two" })).map(({ id }) => id);
  await ada.call("watch_annotations");
  return {
    ...shop,
    panel,
    ada,
    ids,
    async openNote(number) {
      await shop.tab.click(".pin", new RegExp(`^Note ${number}`));
      await shop.tab.typing();
    },
    /** Waits until these are the comments of the notes that have this status. */
    stored: (status, expected) =>
      until(async () => {
        const { stdout } = await shop.world.run(["list", "--status", status, "--json"]);
        return comments(JSON.parse(stdout)).join() === expected;
      }, `${expected} to be ${status}`),
  };
}

test("a note taken back in its card goes to the next agent", async (t) => {
  const { world, panel, ada, ids, openNote } = await startTaken(t);
  await ada.call("acknowledge", { annotationId: ids });
  await openNote(1);
  await statusIn(panel, "ada is on it");
  await button(panel, "Take back").click();
  await button(panel, "Take back").waitFor({ state: "detached" });

  const bob = await world.agent({ name: "bob" });
  assert.deepEqual(comments(await bob.call("watch_annotations")), ["One"]);
  await statusIn(panel, "Seen by bob");
});

test("the picker takes back all that another agent holds, for the chosen agent", async (t) => {
  const { world, tab, panel, ada, ids } = await startTaken(t);
  await ada.call("acknowledge", { annotationId: ids });
  const bob = await world.agent({ name: "bob" });
  await tab.press();
  await tab.click(".destination");
  await panel.getByRole("radio", { name: /^bob/ }).click();
  await tab.find(".destination", /bob/);
  await panel.getByText("ada holds 2 notes").waitFor();
  await button(panel, "Take back").click();

  await panel.getByText(/ada holds/).waitFor({ state: "detached" });
  assert.deepEqual(comments(await bob.call("watch_annotations")), ["One", "Two"]);
  await tab.find(".pin", /Note 2, seen/);
  assert.equal(await button(panel, "Take back").count(), 0);
});

test("Accept all can be undone with the button, and Accept with the undo key", async (t) => {
  const { tab, panel, ada, ids, openNote, stored } = await startTaken(t);
  await ada.call("resolve", { annotationId: ids, summary: "Done" });
  await tab.find(".pill button", /2 to check/);
  await tab.click(".pill button", /Accept all/);
  await tab.find(".toast", /Accepted 2 notes/);
  await tab.gone(".pin");
  await tab.click(".toast button", /Undo/);
  await tab.find(".pill button", /2 to check/);
  await stored("resolved", "One,Two");

  await tab.press();
  await openNote(2);
  await button(panel, "Accept").click();
  await stored("accepted", "Two");
  await tab.find(".toast", /Accepted 1 note/);
  await tab.page.keyboard.press("Control+Z");
  await tab.find(".pin", /Note 2, resolved/);
  await stored("resolved", "One,Two");
});

test("the undo key takes back a mark made after an accept, and not the accept", async (t) => {
  const { tab, ada, ids, stored } = await startTaken(t);
  await ada.call("resolve", { annotationId: ids[0], summary: "Done" });
  await tab.press();
  await tab.click(".pill button", /Accept all/);
  await stored("accepted", "One");
  await tab.comment("#title", "Three");
  await tab.find(".pin.draft");
  await tab.page.keyboard.press("Control+Z");
  await tab.gone(".pin.draft");
  await stored("accepted", "One");
});

test("a progress message is no question, and does not hide one", async (t) => {
  const { browser, tab, panel, ada, ids, openNote } = await startTaken(t);
  const [annotationId] = ids;
  await ada.call("acknowledge", { annotationId });
  await openNote(1);
  await ada.call("reply", { annotationId, message: "On it" });
  await panel.getByText("On it", { exact: true }).waitFor();
  await statusIn(panel, "ada is on it");
  await tab.find(".pin", /Note 1, being worked on/);
  await tab.find(".pill button", /^1 in progress, 1 waiting$/);
  assert.equal((await browser.icon()).badge, "2");

  await ada.call("reply", { annotationId, message: "Green or red?" });
  await ada.call("reply", { annotationId, message: "Still looking" });
  await panel.getByText("Still looking").waitFor();
  await statusIn(panel, "Needs your answer");
  await tab.find(".pin", /Note 1, has a question/);
});

test("a question on a resolved note shows, and only its own Accept button closes it", async (t) => {
  const { tab, panel, ada, ids, stored } = await startTaken(t);
  await ada.call("resolve", { annotationId: ids, summary: "Done" });
  await ada.call("reply", { annotationId: ids[1], message: "The footer too?" });
  await tab.page.setViewportSize({ width: 760, height: 720 });
  await tab.find(".pin.question", /Note 2/);
  await tab.find(".pill button", /1 to check, 1 question/);
  await tab.click(".pill button", /Accept all/);

  await statusIn(panel, "Needs your answer");
  await panel.getByRole("slider").waitFor();
  await tab.typing();
  const [card, undo] = [await tab.find(".panel"), await tab.find(".toast button")];
  assert.ok(card.y + card.h <= undo.y || card.x + card.w <= undo.x, "the card covers Undo");
  await tab.page.keyboard.press("Enter");
  await tab.page.keyboard.type("Yes");
  await tab.page.keyboard.press("Enter");
  assert.deepEqual(comments(await ada.call("watch_annotations")), ["Two"]);
  await stored("accepted", "One");

  await ada.call("resolve", { annotationId: ids[1], summary: "Both done" });
  await ada.call("reply", { annotationId: ids[1], message: "Anything else?" });
  await tab.click(".pin.question");
  await tab.typing();
  await button(panel, "Accept").click();
  await stored("accepted", "One,Two");
});

test("a dismissed note is closed by Accept, and Undo makes it dismissed again", async (t) => {
  const { tab, panel, ada, ids, openNote, stored } = await startTaken(t);
  await ada.call("dismiss", { annotationId: ids[0], reason: "By design" });
  await openNote(1);
  await button(panel, "Accept").click();
  await stored("accepted", "One");
  await tab.gone(".pin.dismissed");
  await tab.click(".toast button", /Undo/);
  await tab.find(".pin.dismissed");
});

/** A dev server that runs in `folder`, which makes that the page's project. */
async function serveFrom(world, folder, port = 0) {
  const script = `const server = require("node:http")
    .createServer((_, response) => response.end(${JSON.stringify(SHOP)}))
    .listen(${port}, "127.0.0.1", () => process.send(server.address().port));`;
  const stdio = ["ignore", "ignore", "inherit", "ipc"];
  const child = spawn(process.execPath, ["-e", script], { cwd: folder, stdio });
  world.defer(() => child.kill());
  return {
    port: (await once(child, "message"))[0],
    stop: () => (child.kill(), once(child, "exit")),
  };
}

for (const [place, open] of [
  ["the picker", (tab) => tab.click(".reminder", /Folder missing/)],
  ["a note's card", (tab) => tab.click(".pin")],
]) {
  test(`after the project's folder is renamed, ${place} moves the notes`, async (t) => {
    const world = await startWorld(t);
    const [shop, renamed] = [world.project("shop"), join(world.dir, "shop-v2")];
    const { port, stop } = await serveFrom(world, shop);
    const tab = await (await world.browser()).annotate(`http://127.0.0.1:${port}/`);
    await tab.find(".destination", /shop$/);
    await tab.comment("#buy", "One");
    await tab.submit();
    await tab.find(".pin", /, sent/);

    await stop();
    renameSync(shop, renamed);
    await serveFrom(world, renamed, port);
    await tab.page.reload();
    await tab.find(".pin", /, sent/);
    await tab.press();
    await tab.ready();
    await tab.find(".reminder", /Folder missing/);
    await open(tab);
    const panel = await tab.panel();
    await panel.getByText(`${shop}, which no longer exists`).waitFor();
    await button(panel, "Move them to shop-v2").click();

    await panel.getByText("no longer exists").waitFor({ state: "detached" });
    await tab.gone(".reminder");
    const agent = await world.agent({ cwd: renamed });
    assert.deepEqual(comments(await agent.call("watch_annotations")), ["One"]);
  });
}
