// What the host makes of a trail, given the files of a project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { draft, PAGE, startExtension } from "../core/extension.mjs";
import { startWorld, until } from "../support/index.mjs";

const BUY = { tag: "button", attributes: [["class", "buy"]], text: "Buy now" };
const CART = `<div>\n  <button class="buy">Buy now</button>\n</div>\n`;

async function start(t, files) {
  const world = await startWorld(t);
  const project = world.project("shop", files);
  const extension = await startExtension(world);
  await extension.route(PAGE, project);
  const place = (frames, lineage = [BUY]) => {
    const element = { ...draft("").marks[0].element, trail: { frames, lineage } };
    return extension.call("place", { url: PAGE, element });
  };
  const spell = ({ file, line }) => (line ? `${file}:${line}` : file);
  return {
    world,
    project,
    extension,
    sourceOf: async (...trail) => {
      const { source } = await place(...trail);
      return source && spell(source);
    },
    guessesFor: async (...lineage) => (await place([], lineage)).candidates.map(spell),
  };
}

test("a path that leaves the project, or names no source file, is not reported", async (t) => {
  const hidden = { ".env": CART, ".next/page.js": CART, "node_modules/kit/Cart.jsx": CART };
  const { world, project, sourceOf, guessesFor } = await start(t, hidden);
  const other = world.project("other", { "Cart.jsx": CART });
  symlinkSync(join(other, "Cart.jsx"), join(project, "Link.jsx"));
  symlinkSync(other, join(project, "linked"));
  const names = ["../other/Cart.jsx", "Link.jsx", "linked/Cart.jsx", ...Object.keys(hidden)];
  for (const file of names.flatMap((name) => [name, `${project}/${name}`])) {
    assert.equal(await sourceOf([{ file, line: 2, column: 3 }]), undefined, file);
  }
  assert.deepEqual(await guessesFor(BUY), []);
});

test("a recorded line is corrected or dropped when the file has something else there", async (t) => {
  const { sourceOf } = await start(t, {
    "Moved.jsx": `<button class="sell">Sell</button>\n${CART}`,
    "Twice.jsx": `\n\n\n${CART}${CART}`,
  });
  assert.equal(await sourceOf([{ file: "Moved.jsx", line: 1, column: 1 }]), "Moved.jsx:3");
  assert.equal(await sourceOf([{ file: "Moved.jsx", line: 4e9, column: 4e9 }]), "Moved.jsx:3");
  assert.equal(await sourceOf([{ file: "Twice.jsx", line: 2, column: 3 }]), "Twice.jsx");
  assert.equal(await sourceOf([{ file: "Twice.jsx", line: 8, column: 3 }]), "Twice.jsx:8");
});

test("a line is followed through an edit by its excerpt", async (t) => {
  const button = `<button class="buy">Buy now</button>`;
  const { sourceOf } = await start(t, { "Cart.jsx": `\n<nav>\n  ${button}\n</nav>\n${CART}` });
  const frame = { file: "Cart.jsx", line: 3, column: 3, excerpt: ["<div>", button, "</div>"] };
  assert.equal(await sourceOf([frame]), "Cart.jsx:6");
});

test("files with a byte order mark and Windows line ends keep their lines", async (t) => {
  const { sourceOf } = await start(t, {
    "Cart.jsx": `\ufeff${CART}${CART}`.replaceAll("\n", "\r\n"),
  });
  assert.equal(await sourceOf([{ file: "Cart.jsx", line: 5, column: 3 }]), "Cart.jsx:5");
});

test("a tag whose name is a variable is believed, and a component's call is not", async (t) => {
  const { sourceOf } = await start(t, { "A.jsx": `const Tag = as;\n<Tag />;\n<Shop />;` });
  assert.equal(await sourceOf([{ file: "A.jsx", line: 2, column: 1 }]), "A.jsx:2");
  assert.equal(await sourceOf([{ file: "A.jsx", line: 3, column: 1 }]), "A.jsx");
});

test("no line is stated when a dynamic tag fits as well as a written one", async (t) => {
  const { sourceOf } = await start(t, { "A.vue": `<div>\n<component :is="tag" />\n</div>` });
  assert.equal(await sourceOf([{ file: "A.vue" }], [{ tag: "div" }]), "A.vue");
});

test("an element that a script made or changed is not given another tag's line", async (t) => {
  const { sourceOf } = await start(t, {
    "Map.vue": `<template><div><div class="map" /></div></template>`,
    "Copy.jsx": `<button class="btn">Copy</button>\n<button class="btn">{label}</button>`,
  });
  const pane = { tag: "div", attributes: [["class", "map-pane"]] };
  assert.equal(await sourceOf([{ file: "Map.vue" }], [pane]), "Map.vue");
  const copied = { tag: "button", attributes: [["class", "btn"]], text: "Copied" };
  assert.equal(await sourceOf([{ file: "Copy.jsx", line: 1, column: 1 }], [copied]), "Copy.jsx");
});

test("of two apps with the same file name, the one that has the element is chosen", async (t) => {
  const { sourceOf } = await start(t, {
    "apps/admin/src/App.svelte": "<div>\n  <p>Users</p>\n</div>",
    "apps/web/src/App.svelte": CART,
    "apps/admin/src/Same.svelte": CART,
    "apps/web/src/Same.svelte": CART,
  });
  const at = (file) => sourceOf([{ file, line: 2, column: 3 }]);
  assert.equal(await at("src/App.svelte"), "apps/web/src/App.svelte:2");
  assert.equal(await at("/in-a-container/src/App.svelte"), "apps/web/src/App.svelte:2");
  assert.equal(await at("src/Same.svelte"), undefined);
});

test("a caller is not passed off as the source when the element's own file is unknown", async (t) => {
  const { sourceOf } = await start(t, { "App.jsx": "<Cart />" });
  const call = { file: "App.jsx", line: 1, column: 1, component: "Cart" };
  assert.equal(await sourceOf([{ file: "src/Deleted.jsx" }, call]), undefined);
  assert.equal(await sourceOf([{ file: "node_modules/kit/Cart.js" }, call]), "App.jsx:1");
});

test("the search respects ignore files, and prefers templates to tests", async (t) => {
  const { guessesFor } = await start(t, {
    ".gitignore": "public\n",
    "public/index.html": CART,
    "spec/cart_spec.rb": `click_on "Buy now"`,
    "app/views/cart.html.erb": CART,
  });
  assert.deepEqual(await guessesFor(BUY), ["app/views/cart.html.erb:2"]);
  assert.deepEqual(await guessesFor({ tag: "video", text: "Nothing like it" }), []);
});

test("the search follows words to their key in a file of translations", async (t) => {
  const { guessesFor } = await start(t, {
    "config/locales/en.yml": "en:\n  cart:\n    checkout: Pay and go\n    empty: Start again\n",
    "app/views/a.html.erb": `<button><%= t(".empty") %></button>`,
    "app/views/b.html.erb": `<h1>Cart</h1>\n<button><%= t(".checkout") %></button>`,
  });
  const [best] = await guessesFor({ tag: "button", text: "Pay and go" });
  assert.equal(best, "app/views/b.html.erb:2");
});

test("the search sees through the names that CSS modules make", async (t) => {
  const { guessesFor } = await start(t, {
    "A.tsx": "<div className={styles.footer}>{text}</div>",
    "B.tsx": "<div className={styles.banner}>{text}</div>",
  });
  for (const name of ["_banner_1k2j3_7", "B_banner__x8Yz1", "B-module__Ab3dEf__banner"]) {
    const [best] = await guessesFor({ tag: "div", attributes: [["class", name]] });
    assert.equal(best, "B.tsx:1", name);
  }
});

test("a stylesheet that the dev server names by absolute path is named from the project", async (t) => {
  const { world, project, extension } = await start(t, { "src/shop.css": "" });
  const note = draft("Look");
  const rule = { selector: "a", declarations: "color: red;", file: join(project, "src/shop.css") };
  note.marks[0].element.context = { rules: [rule] };
  await extension.submit(note);
  const agent = await world.agent({ cwd: project });
  const { annotations } = await agent.call("read_annotations", { detail: "full" });
  assert.equal(annotations[0].rules[0].file, "src/shop.css");
});

test("the card names the line, and a click on it opens the person's editor there", async (t) => {
  const page = `<!doctype html>\n<h1>Shop</h1>\n<button id="buy">Buy now</button>`;
  const { world, project, extension } = await start(t, { "views/my shop.html": page });
  const [editor, told] = ["editor", "told"].map((name) => join(world.dir, name));
  writeFileSync(editor, `#!/bin/sh\nprintf '%s|' "$@" > ${told}\n`);
  chmodSync(editor, 0o755);
  writeFileSync(join(world.home, "settings.toml"), `editor = "${editor} +{line} {file}"`);
  const origin = await world.serve({ "/": page });
  await extension.route(origin, project);

  const tab = await (await world.browser()).annotate(origin);
  await tab.pick("#buy");
  await (await tab.panel()).getByRole("button", { name: "Perhaps my shop.html:3" }).click();
  const expected = `+3|${join(project, "views/my shop.html")}|`;
  await until(() => readFileSync(told, "utf8") === expected, "the editor's arguments");
});

test("a search that is stuck does not delay Submit's acknowledgement", async (t) => {
  const { project, extension, guessesFor } = await start(t, { "Cart.jsx": CART });
  // The search reads ignore files, and this one ends only when we close it.
  execFileSync("mkfifo", [join(project, ".ignore")]);
  const guesses = guessesFor(BUY);
  const pipe = await open(join(project, ".ignore"), "w");
  const first = await Promise.race([
    guesses,
    extension.submit("Meanwhile").then(() => "acknowledged"),
  ]);
  await pipe.close();
  assert.equal(first, "acknowledged");
  assert.deepEqual(await guesses, ["Cart.jsx:2"]);
});

test("the search reads a template in UTF-16, and one with a long drawing in it", async (t) => {
  const drawing = (strokes) => `<svg><path d="${"M0 0h1".repeat(strokes)}"/></svg>`;
  const { guessesFor } = await start(t, {
    "wide.cshtml": Buffer.from(`\ufeff${CART}`, "utf16le"),
    "logo.html": `${drawing(120_000)}\n<h1>Our shop</h1>`,
    "icons.py": `LOGO = '${drawing(5000)}'\nFOOT = '<h2>Our terms</h2>'`,
    "bundle.js": `${"a();".repeat(2000)}"<h1>Our shop</h1>"`,
  });
  assert.equal((await guessesFor(BUY))[0], "wide.cshtml:2");
  assert.deepEqual(await guessesFor({ tag: "h1", text: "Our shop" }), ["logo.html:2"]);
  assert.equal((await guessesFor({ tag: "h2", text: "Our terms" }))[0], "icons.py:2");
});

test("a tag is found in Pug, and on a recorded line that has no column", async (t) => {
  const { sourceOf } = await start(t, {
    "App.vue": `<template lang="pug">\nmain\n  button.sell Sell\n  button.buy(@click="go") Buy now\n</template>`,
    "Twice.jsx": `${CART}${CART}`,
  });
  assert.equal(await sourceOf([{ file: "App.vue" }]), "App.vue:4");
  assert.equal(await sourceOf([{ file: "Twice.jsx", line: 5 }]), "Twice.jsx:5");
});
