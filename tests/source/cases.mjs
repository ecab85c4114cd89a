// Each element to check has a `data-case` attribute, which the product never reads. Its place in
// the app's files is the expected answer.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

function filesOf(app) {
  return readdirSync(app)
    .filter((folder) => ["src", "app"].includes(folder))
    .flatMap((folder) => readdirSync(join(app, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** `{ name, selector, file, line, column }` for each case, as the files are now. */
export function casesOf({ project, app }) {
  return filesOf(app).flatMap((path) => {
    const text = readFileSync(path, "utf8");
    return [...text.matchAll(/data-case="([\w-]+)"/g)].map(({ 1: name, index }) => {
      const lines = text.slice(0, text.lastIndexOf("<", index)).split("\n");
      // Angular leaves the attribute on the host, and the library's own element is inside it.
      const inside = text.includes("<kit-") && name.includes("library-") ? " [class^=kit-]" : "";
      return {
        name,
        selector: `[data-case=${name}]${inside}`,
        file: relative(project, path),
        line: lines.length,
        column: lines.at(-1).length + 1,
      };
    });
  });
}

/** Moves a component's lines down and adds an element to it, as an agent would. Gives its file. */
export function editComponent({ project, app }, name) {
  const root = new RegExp(`<\\w+ data-case="${name}"`);
  const path = filesOf(app).find((file) => root.test(readFileSync(file, "utf8")));
  const edited = readFileSync(path, "utf8")
    .replace(root, "\n\n\n$&")
    .replace(/<footer|<svg/, `<small data-case="added-to-${name}">New</small>\n$&`)
    .replace("export function", "const sizes = [\n{ a: 1 },\n{ b: 2 },\n];\nvoid sizes;\n\n$&");
  writeFileSync(path, edited);
  return relative(project, path);
}
