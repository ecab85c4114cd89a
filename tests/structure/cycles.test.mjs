// The top-level folders of extension/src, and the top-level modules of src, depend on each other in one direction only.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { test } from "node:test";

const SOURCE = join(import.meta.dirname, "../../extension/src");
/** Static, type-only, dynamic and CSS imports, and re-exports. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g;

const folderOf = (path) => path.split(sep)[0];

/** Each import that leaves its top-level folder, as `{ file, from, to }`. */
function typescriptImports() {
  const files = readdirSync(SOURCE, { recursive: true }).filter((f) => /\.(tsx?|css)$/.test(f));
  return files
    .flatMap((file) =>
      [...readFileSync(join(SOURCE, file), "utf8").matchAll(RELATIVE_IMPORT)].map(([, target]) => ({
        file,
        from: folderOf(file),
        to: folderOf(join(dirname(file), target)),
      })),
    )
    .filter(({ from, to }) => from !== to);
}

/** The same for Rust, from each `crate::module` and `crate::{module, …}`. */
function rustImports() {
  const root = join(import.meta.dirname, "../../src");
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const modulesIn = (text) =>
    [...text.matchAll(/\bcrate::(?:(\w+)|\{([^;]*)\};)/g)].flatMap(([, one, group]) => {
      while (/\{/.test(group ?? "")) group = group.replace(/\{[^{}]*\}/g, "");
      return one ?? group.split(",").flatMap((path) => /\w+/.exec(path)?.[0] ?? []);
    });
  return files
    .flatMap((file) => {
      const from = folderOf(file).replace(".rs", "");
      return modulesIn(readFileSync(join(root, file), "utf8")).map((to) => ({ file, from, to }));
    })
    .filter(({ from, to }) => from !== to);
}

/** The imports that lead from `folder` back to `start`, if there are any. */
function pathBack(imports, start, folder, visited = new Set()) {
  if (folder === start) return [];
  if (visited.has(folder)) return undefined;
  visited.add(folder);
  for (const next of imports.filter(({ from }) => from === folder)) {
    const rest = pathBack(imports, start, next.to, visited);
    if (rest) return [next, ...rest];
  }
  return undefined;
}

for (const [language, read, known] of [
  ["TypeScript", typescriptImports, ["overlay", "page"]],
  ["Rust", rustImports, ["agent", "store"]],
]) {
  test(`no import cycle joins the top-level folders in ${language}`, () => {
    const imports = read();
    assert.ok(
      imports.some(({ from, to }) => from === known[0] && to === known[1]),
      "no imports were read",
    );
    for (const first of imports) {
      const rest = pathBack(imports, first.from, first.to);
      if (rest)
        assert.fail([first, ...rest].map(({ file, to }) => `${file} imports ${to}`).join(", "));
    }
  });
}
