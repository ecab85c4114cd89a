// An app's source files: the tags in them that can be edited, and edits that can be undone.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A tag that holds nothing but plain words, and has no style of its own. */
const PLAIN_TAG = /<([A-Za-z]\w*)((?:\s[^<>]*)?)(?<![/=])>\s*([A-Z][\w ,.?!()-]{3,70}?)\s*<\/\1>/g;

export class Checkout {
  #originals = new Map();

  constructor(root) {
    this.root = root;
  }

  /** The plain tags in these folders, by their words. Words that two tags have are left out. */
  tagsIn(folders) {
    const files = folders
      .flatMap((folder) =>
        readdirSync(join(this.root, folder), { recursive: true }).map((file) => join(folder, file)),
      )
      .filter((file) => /(?<!\.test)\.([jt]sx|vue)$/.test(file))
      .toSorted();
    const tags = files.flatMap((file) =>
      Array.from(this.read(file).matchAll(PLAIN_TAG), ([markup, tag, attributes, text]) => {
        return { file, markup, tag, attributes, text };
      }),
    );
    const isUnique = ({ text }) => tags.filter((other) => other.text === text).length === 1;
    return tags.filter((one) => isUnique(one) && !/style=|v-(if|else)/.test(one.attributes));
  }

  read = (file) => readFileSync(join(this.root, file), "utf8");

  /** Saves `[file, from, to]` replacements, each file once. An empty `from` appends. */
  edit(replacements) {
    const texts = new Map();
    for (const [file, from, to] of replacements) {
      const text = texts.get(file) ?? this.read(file);
      if (!text.includes(from)) throw new Error(`${file} does not hold: ${from}`);
      if (!this.#originals.has(file)) this.#originals.set(file, text);
      texts.set(file, from ? text.replace(from, () => to) : text + to);
    }
    for (const [file, text] of texts) writeFileSync(join(this.root, file), text);
  }

  restore() {
    for (const [file, text] of this.#originals) writeFileSync(join(this.root, file), text);
    this.#originals.clear();
  }
}
