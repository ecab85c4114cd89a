// Imports that meet notes which are here already.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { draft, PAGE, picture, startExtension, submission } from "../core/extension.mjs";
import { comments, startScene, take, untilPin } from "../core/scene.mjs";
import { startWorld } from "../support/index.mjs";
import { exported, imported, output, sample } from "./files.mjs";

const edit = (extension, note, fields) =>
  extension.act(note, "edit", { draft: { ...note, ...fields }, pictures: [] });

async function stateOf(world, { id }) {
  const { comment, status, thread } = (await exported(world)).notes.find((note) => note.id === id);
  const answers = thread.filter(({ role }) => role === "person").map(({ text }) => text);
  return [status, comment, ...answers];
}

async function resolve(agent, { id }) {
  await agent.call("read_annotations");
  await agent.call("resolve", { annotationId: id });
}

/** The two ways in which a teammate passes on drafts that they go on keeping. */
const WRITERS = {
  "the standalone script": () => (notes) => submission(notes),
  "the overlay's export": async (t) => {
    const extension = await startExtension(await startWorld(t));
    return (notes) =>
      extension.call("render", { format: "json", drafts: [submission(notes)], notes: [] });
  },
};

for (const [source, startWriter] of Object.entries(WRITERS)) {
  test(`a second file from ${source} neither undoes my edit nor reopens the note`, async (t) => {
    const [{ world, extension, agent }, write] = [await startScene(t), await startWriter(t)];
    const [reworded, relabelled] = [draft("Red"), draft("Wider")];
    await imported(world, await write([reworded, relabelled]));
    await edit(extension, reworded, { comment: "Blue" });
    await edit(extension, relabelled, { severity: "blocking" });
    for (const note of [reworded, relabelled]) await resolve(agent, note);

    const second = await write([reworded, relabelled, "New"]);
    assert.deepEqual(await imported(world, second), [1, 0, 2]);
    assert.deepEqual(await stateOf(world, reworded), ["resolved", "Blue"]);
    assert.deepEqual(await stateOf(world, relabelled), ["resolved", "Wider"]);

    const third = await write([{ ...reworded, comment: "Dark red" }]);
    assert.deepEqual(await imported(world, third), [0, 1, 0]);
    assert.deepEqual(await stateOf(world, reworded), ["pending", "Blue", "Dark red"]);
    await resolve(agent, reworded);
    assert.deepEqual(await imported(world, third), [0, 0, 1]);
  });

  test(`the author's edits in ${source} arrive, and an older file undoes none`, async (t) => {
    const [{ world, agent }, write] = [await startScene(t), await startWriter(t)];
    const note = draft("Red");
    const files = [];
    for (const comment of ["Red", "Pink", "Purple"]) {
      files.push(await write([{ ...note, comment }]));
      await imported(world, files.at(-1));
      assert.deepEqual(await stateOf(world, note), ["pending", comment]);
      await resolve(agent, note);
    }
    for (const file of files) assert.deepEqual(await imported(world, file), [0, 0, 1]);
  });
}

test("a draft that its author changes and then submits is not lost", async (t) => {
  const [mine, theirs] = [await startScene(t), await startScene(t)];
  const note = draft("Red");
  await imported(mine.world, submission(note));
  await resolve(mine.agent, note);
  await theirs.extension.submit({ ...note, comment: "Pink" });
  await imported(mine.world, await exported(theirs.world));
  assert.deepEqual(await stateOf(mine.world, note), ["pending", "Pink"]);
});

test("a teammate's changes that are overruled do not reopen the note", async (t) => {
  const [mine, theirs] = [await startScene(t), await startScene(t)];
  const [note] = await mine.extension.submit("Red");
  await imported(theirs.world, await exported(mine.world));
  await edit(mine.extension, note, { comment: "Blue" });
  await resolve(mine.agent, note);
  for (const severity of ["important", "blocking"])
    await edit(theirs.extension, note, { severity });
  await imported(mine.world, await exported(theirs.world));
  await imported(theirs.world, await exported(mine.world));
  for (const { world } of [mine, theirs]) {
    assert.deepEqual(await stateOf(world, note), ["resolved", "Blue"]);
  }
});

test("an import in the wrong folder is corrected by importing in the right one", async (t) => {
  const world = await startWorld(t);
  const [blog, shop] = [world.project("blog"), world.project("shop")];
  const file = sample();
  Object.assign(file.notes[1], { project: "/their/shop", url: "file:///their/shop/index.html" });
  file.notes[1].marks[0].element = {
    ...draft().marks[0].element,
    trail: { frames: [{ file: "/their/shop/Buy.jsx" }] },
  };
  const input = JSON.stringify(file);
  const importIn = (cwd) => output(world, ["import", "-"], { cwd, input });
  await importIn(world.env.HOME);
  await importIn(blog);
  assert.equal((await take(await world.agent({ cwd: blog }))).count, 1);

  assert.equal(await importIn(shop), `Added 0 notes to ${shop}, 2 moved.\n`);
  assert.deepEqual((await exported(world, "--project", blog)).notes, []);
  const { notes } = await exported(world, "--project", shop, "--status", "pending");
  assert.equal(notes[0].url, `file://${shop}/index.html`);
  assert.equal(notes[0].marks[0].element.trail.frames[0].file, join(shop, "Buy.jsx"));
  assert.deepEqual(comments(await take(await world.agent({ cwd: shop }))), ["Too much space"]);
  assert.match(await importIn(shop), /2 already here/);
});

test("a note that was made here keeps its project, wherever a copy is imported", async (t) => {
  const { world, extension } = await startScene(t);
  const shop = world.project("shop");
  await extension.route(PAGE, shop);
  await extension.submit("Mine");
  const backup = await exported(world, "--all");
  assert.deepEqual(await imported(world, backup, "--project", world.project("blog")), [0, 0, 1]);
  assert.equal((await exported(world, "--project", shop)).notes.length, 1);
});

test("no two notes of a page share a number, however they arrive", async (t) => {
  const { world, extension } = await startScene(t);
  const shop = world.project("shop");
  const numbered = (comment, number) => draft(comment, { number });
  await extension.route(PAGE, shop);
  await extension.submit(numbered("Mine", 1));

  const shot = picture();
  const offline = [numbered("Offline", 1), numbered("Offline too", 2)];
  await extension.submit(offline, { screenshot: shot.id, pictures: [shot] });
  await untilPin(extension, offline[0], ({ number }) => number === 3);
  await extension.submit(offline);
  await imported(world, submission(numbered("Pasted", 2)), "--project", shop);
  const theirs = await startWorld(t);
  await imported(theirs, submission([numbered("Theirs", 1), numbered("Moved", 4)]));
  const file = await exported(theirs);
  await imported(world, { ...file, notes: [file.notes[0]] }, "--project", shop);
  for (const project of [world.project("blog"), shop]) {
    await imported(world, { ...file, notes: [file.notes[1]] }, "--project", project);
  }

  const { annotations } = await take(await world.agent({ cwd: shop }));
  const { notes } = await exported(world, "--project", shop);
  assert.deepEqual(
    notes.map(({ comment, number, revision }) => `${comment} ${number} r${revision}`),
    ["Mine 1 r1", "Offline 3 r1", "Offline too 2 r1", "Pasted 4 r1", "Theirs 5 r1", "Moved 6 r1"],
  );
  const renumbered = annotations.filter(({ numberInScreenshot }) => numberInScreenshot);
  assert.deepEqual(
    renumbered.map(({ number, numberInScreenshot }) => [number, numberInScreenshot]),
    [[3, 1]],
  );
});

test("--map-origin shows a staging note on localhost, also after an import without it", async (t) => {
  const world = await startWorld(t);
  const origin = await world.serve({ "/cart": '<button id="buy" class="primary">Buy</button>' });
  const map = ["--map-origin", `https://staging.test=${origin}`];
  const [first, second] = ["First", "Second"].map((comment) =>
    submission(comment, { url: "https://staging.test/cart" }),
  );
  await imported(world, first);
  for (const file of [first, second]) await imported(world, file, ...map);
  assert.deepEqual(await imported(world, first), [0, 0, 1]);
  const tab = await (await world.browser()).annotate(`${origin}/cart`);
  for (const { notes } of [first, second]) await tab.find(".pin", RegExp(`^${notes[0].number}$`));

  for (const [wrong, cause] of [
    [`https://stage.test=${origin}`, /No note is on https:\/\/stage.test.*https:\/\/staging.test/],
    ["staging.test=localhost:3000", /two origins with no path/],
    [`https://staging.test/cart=${origin}`, /two origins with no path/],
  ]) {
    const input = JSON.stringify(submission("Third", { url: first.url }));
    const { stderr } = await world.run(["import", "-", "--map-origin", wrong], { input });
    assert.match(stderr, cause);
  }
  assert.equal((await exported(world, "--all")).notes.length, 2);
});
