// A server makes the next page ahead for a client that asks for one after another.

import assert from "node:assert/strict";
import { rmSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { PAGE, picture } from "./extension.mjs";
import { comments, startScene, take } from "./scene.mjs";

/** Reads two notes of four, a page each. `third` asks for the page that is then made ahead. */
async function startPaging(t) {
  const scene = await startScene(t);
  const [, , note] = await scene.extension.submit(["one", "two", "three", "four"]);
  const other = await scene.world.agent({ name: "other" });
  await other.call("list_sessions");
  const read = (input) => scene.agent.call("read_annotations", { limit: 1, ...input });
  const { nextCursor: cursor } = await read({ cursor: (await read()).nextCursor });
  return { ...scene, other, note, third: (input) => read({ cursor, ...input }) };
}

const CHANGES = {
  "the person edits its note": [
    ({ extension, note }) =>
      extension.act(note, "edit", { draft: { ...note, comment: "3" }, pictures: [] }),
    "3",
  ],
  "the person deletes its note": [({ extension, note }) => extension.act(note, "delete"), "four"],
  "another agent takes its note": [
    ({ other, note }) => other.call("acknowledge", { annotationId: note.id }),
    "four",
  ],
  "the reader resolves its note": [
    ({ agent, note }) => agent.call("resolve", { annotationId: note.id }),
    "four",
  ],
};
for (const [name, [change, expected]] of Object.entries(CHANGES)) {
  test(`the next page is up to date after ${name}`, async (t) => {
    const paging = await startPaging(t);
    await change(paging);
    assert.deepEqual(comments(await paging.third()), [expected]);
  });
}

test("the next page follows its own arguments", async (t) => {
  const { third } = await startPaging(t);
  const page = await third({ limit: 2, detail: "brief" });
  assert.deepEqual(comments(page), ["three", "four"]);
  assert.equal(page.annotations[0].color, undefined);
});

test("a note counts as read only once its page is asked for", async (t) => {
  const { extension, agent, third } = await startPaging(t);
  const marked = async () => {
    const { notes } = await extension.call("site", { url: PAGE });
    return notes.flatMap(({ seen, comment }) => (seen ? [comment] : [])).toSorted();
  };
  assert.deepEqual(await marked(), ["one", "two"]);
  await third();
  assert.deepEqual(await marked(), ["one", "three", "two"]);
  assert.equal((await agent.call("clear_annotations")).cleared, 3);
  assert.deepEqual(comments(await take(agent)), ["four"]);
});

// Paths are remembered for a folder at rest. A recent change may not have moved its time.
for (const [folder, before, after] of [
  ["has been at rest", 1000, 2000],
  ["has only just changed", Date.now() / 1000 + 3600],
]) {
  test(`a picture's path goes with its file, in a folder that ${folder}`, async (t) => {
    const { extension, agent } = await startScene(t);
    const shot = picture();
    await extension.submit("Look", { screenshot: shot.id, pictures: [shot] });
    const pathNow = async () =>
      (await agent.call("read_annotations")).annotations[0].screenshotPath;
    const path = await pathNow();
    utimesSync(dirname(path), before, before);
    assert.equal(await pathNow(), path);
    rmSync(path);
    utimesSync(dirname(path), before, after ?? before);
    assert.equal(await pathNow(), undefined);
  });
}
