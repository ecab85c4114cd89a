// The top-level folders of extension/src depend on each other in one direction only.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { test } from "node:test";

const SOURCE = join(import.meta.dirname, "../../extension/src");
/** Static, type-only, dynamic and CSS imports, and re-exports. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g;

const folderOf = (path) => path.split(sep)[0];

/** Each import that leaves its top-level folder, as `{ file, from, to }`. */
function importsBetweenFolders() {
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

test("no import cycle joins the extension's top-level folders", () => {
  const imports = importsBetweenFolders();
  assert.ok(
    imports.some(({ from, to }) => from === "overlay" && to === "page"),
    "no imports were read",
  );
  for (const first of imports) {
    const rest = pathBack(imports, first.from, first.to);
    if (rest)
      assert.fail([first, ...rest].map(({ file, to }) => `${file} imports ${to}`).join(", "));
  }
});
