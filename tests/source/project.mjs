// A project of a few files, and trails into it as a framework would give them.

import { draft, PAGE, startExtension } from "../core/extension.mjs";
import { startWorld } from "../support/index.mjs";

export const spell = (place) => place && (place.line ? `${place.file}:${place.line}` : place.file);

/** The frame of the tag that starts with `start`. It calls a component if that is a capital. */
export function frameAt(files, file, start) {
  const lines = files[file].slice(0, files[file].indexOf(start)).split("\n");
  if (!files[file].includes(start)) throw new Error(`${file} has no ${start}`);
  const component = /^<([A-Z][\w.]*)/.exec(start)?.[1];
  return { file, line: lines.length, column: lines.at(-1).length + 1, component };
}

export async function startProject(t, files) {
  const world = await startWorld(t);
  const project = world.project("shop", files);
  const extension = await startExtension(world);
  await extension.route(PAGE, project);

  /** `tags` are `[file, start]` or frames, innermost first. */
  function elementOf(tags, sketch, { trail, ...fields } = {}) {
    const frames = tags.map((tag) => (Array.isArray(tag) ? frameAt(files, ...tag) : tag));
    const lineage = [sketch].flat();
    return { ...draft("").marks[0].element, trail: { frames, lineage, ...trail }, ...fields };
  }
  const place = (...element) =>
    extension.call("place", { url: PAGE, element: elementOf(...element) });
  return { world, project, extension, elementOf, place };
}

export function noteOn(element, fields) {
  const note = draft("Look", fields);
  note.marks[0].element = element;
  return note;
}

export const BUTTON = `export function Button({ className, ...props }) {
  return <button className={cn("btn", className)} {...props} />;
}`;

export const TOOLBAR = `import { Button } from "@/Button";
export function Toolbar() {
  return (
    <nav>
      <Button size="sm" tabIndex={2} wide onClick={save}>Save</Button>
      <Button>Undo</Button>
      <hr />
    </nav>
  );
}`;

export const SHOP = { "src/Button.jsx": BUTTON, "src/Toolbar.jsx": TOOLBAR };
export const SAVE = [
  [
    ["src/Button.jsx", "<button"],
    ["src/Toolbar.jsx", "<Button size"],
  ],
  { tag: "button", text: "Save" },
];
