// A note's locations after the project's files have changed.

import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE } from "../core/extension.mjs";
import { noteOn, SAVE, SHOP, spell, startProject, TOOLBAR } from "./project.mjs";

/** Marks an element, and gives ways to edit the project and to ask where the element is. */
async function start(t, files, marked) {
  const { world, project, extension, elementOf } = await startProject(t, files);
  const element = elementOf(...marked);
  element.trail = await extension.call("locate", { url: PAGE, probe: { trail: element.trail } });
  const [note] = await extension.submit(noteOn(element));
  const agent = await world.agent({ cwd: project });
  const path = (file) => join(project, file);
  return {
    path,
    edit: (file, from, to) =>
      writeFileSync(path(file), readFileSync(path(file), "utf8").replace(from, to)),
    read: async () => (await agent.call("read_annotations")).annotations[0],
    card: () => extension.call("place", { url: PAGE, element, note: note.id }),
  };
}

const FILE = "src/Toolbar.jsx";

test("the line follows the element, before the first read and after it", async (t) => {
  const { edit, read, card } = await start(t, SHOP, SAVE);
  edit(FILE, "<nav>", "<nav>\n      <Button>Open</Button>");
  assert.equal(spell((await read()).source), `${FILE}:6`);
  edit(FILE, "<nav>", "<nav>\n      <Button>Print</Button>");
  edit(FILE, ">Save<", ">Keep<");
  edit("src/Button.jsx", "export", "\nexport");
  const { source } = await read();
  assert.equal(spell(source), `${FILE}:7`);
  assert.match(source.code, />Keep</);
  assert.deepEqual(source.definedAt, { file: "src/Button.jsx", line: 3, uses: 4 });
  const shown = await card();
  assert.deepEqual([spell(shown.source), shown.candidates], [`${FILE}:7`, []]);
});

test("a removed element has no line, and has it again after an undo", async (t) => {
  const { edit, read, path } = await start(t, SHOP, SAVE);
  await read();
  edit(FILE, /.*Save.*\n/, "");
  const { source } = await read();
  assert.deepEqual([spell(source), source.code], [FILE, undefined]);
  writeFileSync(path(FILE), TOOLBAR);
  assert.equal(spell((await read()).source), `${FILE}:5`);
});

test("a renamed file is followed, and a deleted one is not named", async (t) => {
  const { read, path } = await start(t, SHOP, SAVE);
  renameSync(path(FILE), path("src/Bar.tsx"));
  assert.equal(spell((await read()).source), "src/Bar.tsx:5");
  renameSync(path("src/Bar.tsx"), path("src/Actions.tsx"));
  assert.equal(spell((await read()).source), "src/Actions.tsx:5");
  rmSync(path("src/Actions.tsx"));
  assert.equal((await read()).source, undefined);
});

test("after a text fix, the words and a guess keep their lines", async (t) => {
  const files = {
    "View.jsx": `import { all } from "./all";\nconst View = () => <p>{item.title}</p>;`,
    "all.js": `export const all = [\n{ title: "One" },\n{ title: "Tow" },\n{ title: "Three" },\n];`,
    "page.html": `<nav>\n<a class="go">Hmoe</a>\n<a class="go">Shop</a>\n</nav>`,
  };
  const known = await start(t, files, [[["View.jsx", "<p"]], { tag: "p", text: "Tow" }]);
  assert.equal(spell((await known.read()).textAt), "all.js:3");
  known.edit("all.js", '{ title: "Tow" }', '// Second\n{ title: "Two" }');
  assert.equal(spell((await known.read()).textAt), "all.js:4");

  const link = { tag: "a", attributes: [["class", "go"]], text: "Hmoe" };
  const guessed = await start(t, files, [[], link]);
  assert.equal(spell((await guessed.read()).sourceCandidates[0]), "page.html:2");
  guessed.edit("page.html", /<nav>(.*)Hmoe/s, "\n<nav>$1Home");
  assert.equal(spell((await guessed.card()).candidates[0]), "page.html:3");
});

test("a first read while the caller's file is away is not kept", async (t) => {
  const { read, path } = await start(t, SHOP, SAVE);
  rmSync(path(FILE));
  assert.equal((await read()).source, undefined);
  writeFileSync(path(FILE), TOOLBAR);
  assert.equal(spell((await read()).source), `${FILE}:5`);
});

test("a forged fingerprint gets no line of a file that makes no element", async (t) => {
  const files = { "keys.yml": "password: hunter2\n", "settings.py": "KEY = 'hunter2'\n" };
  const { place } = await startProject(t, files);
  // Lines are matched by the hash of their key, which anyone can work out.
  const short = (text) => {
    const step = (hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0;
    const hash = [...Buffer.from(text)].reduce(step, 0x811c9dc5);
    return (hash ^ (hash >>> 16)) & 0xffff;
  };
  const rest = { isLine: true, twins: 1, before: [], after: [], namesakes: [], takenAt: 0 };
  for (const [file, key] of [
    ["keys.yml", "password"],
    ["settings.py", "KEY"],
  ]) {
    const fingerprint = { ...rest, own: [short(key), 0, 0], unchanged: [0, 0] };
    assert.equal((await place([{ file, fingerprint }], { tag: "p" })).source, undefined);
  }
});
