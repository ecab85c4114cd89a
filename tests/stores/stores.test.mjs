// Each folder here is a store that a release wrote, with what that release exported from it. Every
// later version must open them whole, so never change one. A new format adds a folder.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startExtension } from "../core/extension.mjs";
import { take } from "../core/scene.mjs";
import { usePageCode } from "../proof/workbench.mjs";
import { startWorld } from "../support/index.mjs";

const inPage = usePageCode();

/** `actual`, without the fields that later versions have added. */
function trimmed(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, at) => trimmed(item, expected?.[at]));
  if (!actual || !expected || typeof expected !== "object") return actual;
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, trimmed(actual[key], expected[key])]),
  );
}

for (const format of readdirSync(import.meta.dirname).filter((name) => /^\d+$/.test(name))) {
  const read = (name) => readFileSync(join(import.meta.dirname, format, name), "utf8");
  const expected = JSON.parse(read("exported.json"));

  async function open(t) {
    const world = await startWorld(t);
    cpSync(join(import.meta.dirname, format, "store"), join(world.home, "store"), {
      recursive: true,
    });
    const forEver = "closed_days = 99999\nresolved_picture_days = 99999\nevent_days = 99999";
    writeFileSync(join(world.home, "settings.toml"), `[retention]\n${forEver}`);
    return world;
  }

  test(`a store of format ${format} gives every note, picture and event`, async (t) => {
    const world = await open(t);
    const exported = JSON.parse((await world.run(["export", "--all"])).stdout);
    for (const part of ["notes", "pictures"])
      assert.deepEqual(trimmed(exported[part], expected[part]), expected[part]);
    const events = (text) =>
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const logged = events(read("events.jsonl"));
    assert.deepEqual(trimmed(events((await world.run(["events"])).stdout), logged), logged);
  });

  test(`the notes in a store of format ${format} can be worked on`, async (t) => {
    const world = await open(t);
    const [extension, agent] = [await startExtension(world), await world.agent()];
    const idsOf = (notes) => notes.map(({ id }) => id).toSorted();
    const isOpen = ({ status }) => /pending|acknowledged/.test(status);
    const { annotations } = await take(agent);
    assert.deepEqual(idsOf(annotations), idsOf(expected.notes.filter(isOpen)));
    await agent.call("resolve", { annotationId: idsOf(annotations) });
    await extension.act(annotations[0], "reopen", { text: "Once more" });
    assert.equal((await take(agent)).annotations[0].thread.at(-1).text, "Once more");
  });

  test(`the elements in a store of format ${format} are found after a fix`, async () => {
    const marked = expected.notes.flatMap(({ marks }) => marks.flatMap((one) => one.element ?? []));
    const fixed = read("page.txt").replaceAll(/ id="\w+"/g, ' class="new"');
    const texts = await inPage(
      fixed,
      ({ find, wordsOf }, all) => all.map((one) => wordsOf(find(one).element, 200)),
      marked,
    );
    assert.deepEqual(
      texts,
      marked.map(({ elementText }) => elementText),
    );
  });
}
