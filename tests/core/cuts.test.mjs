// Whatever is left out says so, and a mark whose position does not fit its type never gets in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exported, imported, output, sample } from "../exchange/files.mjs";
import { useScene } from "../proof/scene.mjs";
import { startWorld } from "../support/index.mjs";
import { draft, PAGE, picture } from "./extension.mjs";
import { startScene } from "./scene.mjs";

const scene = useScene();
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

for (const length of [3000, 40_000]) {
  test(`a page whose address has ${length} characters keeps its pin, and can be checked`, async (t) => {
    const tab = await scene.open(t, `<button>Buy</button>`);
    await tab.page.evaluate(
      (count) => history.replaceState(null, "", `#/${"a".repeat(count)}`),
      length,
    );
    await tab.comment("button", "Green");
    await tab.submit();
    const [{ id, url }] = (await scene.agent.call("watch_annotations")).annotations;
    assert.equal(url, `${tab.page.url().slice(0, 1999)}…`);
    await tab.find("button.pin", /seen/);
    assert.equal((await scene.agent.call("verify", { annotationId: id })).verdict, "unchanged");
    assert.ok((await scene.agent.call("capture_page", { url })).ok);
    const shown = JSON.parse(await output(scene.world, ["show", id, "--json"]));
    assert.equal(
      shown.url,
      length < 32_000 ? tab.page.url() : `${tab.page.url().slice(0, 31_999)}…`,
    );
  });
}

test("long text, many rules and many errors say that they were cut, and are compared whole", async (t) => {
  const rules = times(15, (index) => `p:not(.no${index}) { color: #111 }`).join("");
  const words = "word ".repeat(500);
  const tab = await scene.open(
    t,
    `<style>${rules}</style><p style="height:40px;overflow:hidden">${words}end</p>`,
  );
  await tab.page.evaluate(() => {
    for (let index = 0; index < 25; index++) console.error(`Failure ${index}`);
  });
  await tab.comment("p", "Shorter");
  await tab.submit();
  const [note] = (await scene.agent.call("watch_annotations", { detail: "full" })).annotations;
  assert.equal(note.elementText, `${words.slice(0, 199)}…`);
  assert.equal(note.rulesOmitted, 3);
  assert.equal(note.console[0], "… earlier lines left out");
  assert.match(note.console.at(-1), /Failure 24/);
  await tab.page.locator("p").evaluate((p) => (p.textContent += " and more"));
  assert.equal((await scene.agent.call("verify", { annotationId: note.id })).verdict, "changed");
});

test("lists of marks, elements, classes, steps and pictures count what they leave out", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [mark] = draft("").marks;
  const element = {
    ...mark.element,
    classes: times(120, (index) => `c${index}`),
    elementText: "x".repeat(300),
  };
  const first = { ...mark, element, encloses: [mark.element], enclosesOmitted: 7 };
  const pictures = times(10, () => picture());
  const marks = [first, ...times(39, () => mark)];
  const references = pictures.map(({ id }) => id);
  await extension.submit(draft("Many", { marks, references, steps: times(12, String) }), {
    pictures,
  });

  const { content } = await agent.result("read_annotations", { detail: "full" });
  const [note] = JSON.parse(content[0].text).annotations;
  assert.equal(note.elementText, `${"x".repeat(199)}…`);
  assert.equal(note.classes.at(-1), "… and 21 more");
  assert.equal(note.enclosesOmitted, 7);
  assert.deepEqual([note.steps[0], note.steps.at(-1)], ["… earlier lines left out", "11"]);
  assert.match(content.at(-1).text, /^Pictures not shown here: 2\./);
  const listed = await output(world, ["list"]);
  const [, omitted] = listed.match(/marks +(\d+) more: `annotation-overlay show \w+`/);
  assert.equal(listed.match(/^ {2}select/gm).length + Number(omitted), 40);
});

test("a site's oldest notes and the oldest sessions are counted", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const notes = times(2003, (index) => draft("", { url: `${PAGE}${index % 104}` }));
  await imported(world, { ...sample(), notes, pictures: [] });
  const site = await extension.call("site", { url: PAGE });
  assert.deepEqual([site.notes.length, site.notesOmitted], [2000, 3]);
  const { count, sessionsOmitted } = await agent.call("list_sessions");
  assert.deepEqual([count, sessionsOmitted], [100, 4]);
  assert.match(await output(world, ["status"]), /session +4 older/);
});

const MISFITS = [
  ["freehand", { points: [] }, /"freehand" needs `points`, with at least one/, "select"],
  ["arrow", { x: 1, y: 2 }, /"arrow" needs `start` and `end`/, "text"],
  ["circle", { points: [{ x: 1, y: 2 }] }, /"circle" needs `x`, `y`, `w` and `h`/, "freehand"],
];

for (const [type, position, message, repaired] of MISFITS) {
  test(`a mark of type ${type} at ${JSON.stringify(position)} is refused, or repaired if stored`, async (t) => {
    const world = await startWorld(t);
    const file = sample();
    Object.assign(file.notes[0].marks[0], { type, position });
    const { code, stderr } = await world.run(["import", "-"], { input: JSON.stringify(file) });
    assert.notEqual(code, 0);
    assert.match(stderr, message);

    const old = await startWorld(t);
    cpSync(join(import.meta.dirname, "../stores/1/store"), join(old.home, "store"), {
      recursive: true,
    });
    const set = (mark) =>
      `'${mark}.type', '${type}', '${mark}.position', json('${JSON.stringify(position)}')`;
    execFileSync("sqlite3", [
      join(old.home, "store/notes.sqlite"),
      `UPDATE drafts SET draft = json_set(draft, ${set("$.marks[0]")});
       UPDATE notes SET entry = json_set(entry, ${set("$.note.draft.marks[0]")});`,
    ]);
    const { notes } = await exported(old, "--all");
    assert.equal(notes.find(({ marks }) => marks[0].element).marks[0].type, repaired);
    await output(old, ["list", "--all"]);
  });
}
