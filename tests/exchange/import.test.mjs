import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { draft, PAGE, picture, startExtension, submission } from "../core/extension.mjs";
import { comments, startScene, take, untilPin, untilWatching } from "../core/scene.mjs";
import { startWorld } from "../support/index.mjs";
import { exported, imported, output, sample } from "./files.mjs";

const BUY = `export function Buy() {\n  return (\n    <button id="buy" className="primary">Buy</button>\n  );\n}\n`;

test("a teammate gets the notes, threads and pictures, in their own copy of the project", async (t) => {
  const [mine, theirs] = [await startWorld(t), await startWorld(t)];
  const shop = mine.project("shop", { "src/Buy.jsx": BUY });
  const checkout = theirs.project("work/shop 2", { "src/Buy.jsx": BUY });
  const extension = await startExtension(mine);
  await extension.route(PAGE, shop);
  const [shot, open] = [picture(), draft("Make it green")];
  open.marks[0].element.trail = {
    frames: [{ file: join(shop, "src/Buy.jsx"), line: 3, column: 5 }],
    lineage: [{ tag: "button", attributes: [["id", "buy"]], text: "Buy" }],
  };
  const [, done] = await extension.submit([open, "Typo"], {
    screenshot: shot.id,
    pictures: [shot],
  });
  await output(mine, ["reply", open.id, "Which green?", "--agent", "Codex"], { cwd: shop });
  await extension.act(open, "answer", { text: "The brand's" });
  await output(mine, ["resolve", done.id, "-m", "Fixed"], { cwd: shop });

  const file = join(mine.dir, "notes.json");
  await output(mine, ["export", file], { cwd: shop });
  const said = await output(theirs, ["import", file], { cwd: checkout });
  assert.equal(said, `Added 2 notes to ${checkout}.\n`);

  const agent = await theirs.agent({ cwd: checkout });
  const [note, ...others] = (await take(agent)).annotations;
  assert.deepEqual([note.id, note.number, others], [open.id, open.number, []]);
  assert.deepEqual([note.source.file, note.source.line], ["src/Buy.jsx", 3]);
  assert.deepEqual(note.thread, [
    { role: "agent", text: "Which green?" },
    { role: "person", text: "The brand's" },
  ]);
  assert.ok(note.screenshotPath.startsWith(theirs.home));
  assert.equal(readFileSync(note.screenshotPath, "base64"), shot.base64);
  assert.deepEqual(comments(await agent.call("read_annotations", { status: "resolved" })), [
    "Typo",
  ]);
});

test("a file that comes back brings the teammate's work, and an old one undoes nothing", async (t) => {
  const { world, extension } = await startScene(t);
  const theirs = await startWorld(t);
  const [note] = await extension.submit("Make it green");
  const sent = await exported(world);
  assert.deepEqual(await imported(theirs, sent), [1, 0, 0]);
  await output(theirs, ["resolve", note.id, "-m", "Done here"]);
  assert.deepEqual(await imported(theirs, sent), [0, 0, 1]);

  const back = await exported(theirs);
  assert.deepEqual(await imported(world, back), [0, 1, 0]);
  const pin = await untilPin(extension, note, ({ status }) => status === "resolved");
  assert.equal(pin.thread[0].text, "Done here");

  await extension.act(note, "reopen", { text: "Still red" });
  assert.deepEqual(await imported(world, back), [0, 0, 1]);
  assert.deepEqual(await imported(theirs, await exported(world)), [0, 1, 0]);
  const [again] = JSON.parse(await output(theirs, ["watch", "--json"])).annotations;
  assert.deepEqual([again.status, again.thread.at(-1).text], ["pending", "Still red"]);
});

test("an import wakes a waiting agent, with no browser running", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const watch = agent.call("watch_annotations", {});
  await untilWatching(extension);
  await extension.close();
  await imported(world, sample());
  assert.deepEqual(comments(await watch), ["Too much space"]);
});

test("a submission is imported once, and a changed one is an edit", async (t) => {
  const world = await startWorld(t);
  const reference = picture();
  const notes = [draft("Like this", { references: [reference.id] })];
  const first = submission(notes, { pictures: [reference] });
  assert.deepEqual(await imported(world, first), [1, 0, 0]);
  assert.deepEqual(await imported(world, first), [0, 0, 1]);
  assert.deepEqual(await imported(world, submission(notes)), [0, 0, 1]);
  assert.deepEqual(await imported(world, submission({ ...notes[0], comment: "So" })), [0, 1, 0]);
  const [note] = (await take(await world.agent())).annotations;
  assert.deepEqual([note.comment, note.url], ["So", PAGE]);
  assert.equal(readFileSync(note.referencePaths[0], "base64"), reference.base64);
});

test("a file reads the same as Windows shells and JSON tools rewrite it", async (t) => {
  const world = await startWorld(t);
  await imported(world, sample());
  const reversed = Object.fromEntries(Object.entries(sample()).toReversed());
  const text = `\ufeff${JSON.stringify(reversed, null, "\t").replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    const other = await startWorld(t);
    await imported(other, Buffer.from(text, encoding));
    assert.deepEqual(await exported(other), await exported(world));
  }
});

test("old closed notes do not expire on arrival", async (t) => {
  const world = await startWorld(t);
  const file = sample();
  Object.assign(file.notes[0], { status: "accepted", updatedAt: 1 });
  await imported(world, file);
  const { count } = JSON.parse(await output(world, ["list", "--status", "accepted", "--json"]));
  assert.equal(count, 1);
});

test("a bad file is refused with its cause, and changes nothing", async (t) => {
  const world = await startWorld(t);
  // The pictures come first, so they are on disk by the time of the refusal.
  const spoilt = (change) => {
    const { pictures, ...rest } = sample();
    const file = { pictures, ...rest };
    change(file, file.notes[1]);
    return JSON.stringify(file);
  };
  const cases = [
    ["", /EOF while parsing.*Give the JSON that/],
    ["<!doctype html>", /line 1 column 1.*Give the JSON that/],
    ["[]", /expected an object with `notes`/],
    ['{"name":"shop"}', /has no `notes`/],
    [spoilt(() => {}).slice(0, -40), /EOF while parsing/],
    [`${spoilt(() => {})}{}`, /trailing characters/],
    [spoilt((file) => (file.version = 2)), /newer annotation-overlay.*Upgrade/],
    [spoilt((_, note) => (note.id = "../x")), /"\.\.\/x" is not an id/],
    [spoilt((_, note) => delete note.url), /note 2 has no `url`/],
    [spoilt((_, note) => (note.url = "shop")), /notes\[1\]: `url` is not an address/],
    [spoilt((_, note) => (note.marks = [])), /notes\[1\]: Note 2 has no mark/],
    [spoilt((_, note) => (note.status = "done")), /unknown variant `done`/],
    [spoilt((_, note) => (note.comment = "x".repeat(20_001))), /the limit is 20000/],
    [spoilt((file) => (file.pictures[2].base64 = btoa("<svg/>"))), /pictures\[2\]: .*PNG or JPEG/],
    [JSON.stringify(submission([], { pictures: [picture()] })), /There are no notes/],
  ];
  const pictures = join(world.home, "store/pictures");
  for (const [input, cause] of cases) {
    const { code, stdout, stderr } = await world.run(["import", "-"], { input });
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, cause);
    assert.deepEqual(existsSync(pictures) ? readdirSync(pictures) : [], []);
  }
  assert.deepEqual((await exported(world)).notes, []);
});

test("a file past the limit is refused unread", async (t) => {
  const world = await startWorld(t);
  const file = join(world.dir, "huge.json");
  writeFileSync(file, "");
  truncateSync(file, 9 * 2 ** 30);
  assert.match((await world.run(["import", file])).stderr, /over the limit of 8 GB/);
});

test("a teammate's answers on an older copy do not undo my edit", async (t) => {
  const [mine, theirs] = [await startScene(t), await startScene(t)];
  const [note] = await mine.extension.submit("Red");
  await imported(theirs.world, await exported(mine.world));
  await mine.extension.act(note, "edit", { draft: { ...note, comment: "Blue" }, pictures: [] });
  for (const text of ["Agreed", "Soon"]) await theirs.extension.act(note, "answer", { text });
  await imported(mine.world, await exported(theirs.world));
  await theirs.extension.act(note, "answer", { text: "Now" });
  await imported(mine.world, await exported(theirs.world));
  await imported(theirs.world, await exported(mine.world));
  for (const { agent } of [mine, theirs]) {
    const [{ comment, thread }] = (await take(agent)).annotations;
    assert.deepEqual([comment, thread.length], ["Blue", 3]);
  }
});

test("when both copies were edited, both wordings stay, however often the file goes round", async (t) => {
  const [mine, theirs] = [await startScene(t), await startScene(t)];
  const [note] = await mine.extension.submit("Red");
  const pass = async (from, to) => imported(to.world, await exported(from.world));
  const edit = ({ extension }, comment) =>
    extension.act(note, "edit", { draft: { ...note, comment }, pictures: [] });
  const words = async ({ world }) => {
    const [{ comment, thread }] = (await exported(world)).notes;
    return [comment, ...thread.map(({ text }) => text)];
  };
  await edit(mine, "Green");
  await pass(mine, theirs);
  await edit(theirs, "Dark green");
  await pass(theirs, mine);
  assert.deepEqual(await words(mine), ["Dark green"], "an edit of my edit replaces it");

  await edit(mine, "Red");
  await edit(theirs, "Pink");
  await edit(theirs, "Purple");
  await pass(theirs, mine);
  await pass(mine, theirs);
  assert.deepEqual(await pass(theirs, mine), [0, 0, 1]);
  for (const side of [mine, theirs]) assert.deepEqual(await words(side), ["Purple", "Red"]);
});

test("a submission whose note was deleted can be imported again", async (t) => {
  const world = await startWorld(t);
  const sent = submission(["Deleted", "Kept"]);
  await imported(world, sent);
  await output(world, ["delete", sent.notes[0].id]);
  assert.deepEqual(await imported(world, sent), [1, 0, 1]);
});

test("files that cross in the post agree, and an agent cannot close the new words unread", async (t) => {
  const [mine, theirs] = [await startScene(t), await startScene(t)];
  const [note] = await mine.extension.submit("Red");
  await imported(theirs.world, await exported(mine.world));
  const edit = ({ extension }, comment) =>
    extension.act(note, "edit", { draft: { ...note, comment }, pictures: [] });
  await edit(mine, "Blue");
  for (const text of ["Soon", "Please"]) await mine.extension.act(note, "answer", { text });
  for (const comment of ["Pink", "Purple"]) await edit(theirs, comment);
  await mine.agent.call("read_annotations");

  const swap = async () => {
    const files = [await exported(mine.world), await exported(theirs.world)];
    await Promise.all([imported(mine.world, files[1]), imported(theirs.world, files[0])]);
    return files.map(({ notes: [{ comment, thread }] }) => [comment, thread.length]);
  };
  await swap();
  await assert.rejects(mine.agent.call("resolve", { annotationId: note.id }), /Purple/);
  for (const copies of [await swap(), await swap()])
    assert.deepEqual(copies, [
      ["Purple", 3],
      ["Purple", 3],
    ]);
});
