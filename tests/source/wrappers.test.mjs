// Which tag of an element's chain is its `source`, and what the agent is told with it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BUTTON, noteOn, SAVE, SHOP, spell, startProject, TOOLBAR } from "./project.mjs";

const page = (...tags) => `import { Box } from "./Box";
export function Page() {
  return <main>
${tags.join("\n")}
  </main>;
}`;
const box = (props, tags) => `export function Box(${props}) {\n  return ${tags};\n}`;
const [INSIDE, CALL] = ["Box.jsx:2", "Page.jsx:4"];
const MANY = "<i /><i /><i /><i /><i /><i />";

/** A name, the component, its calls, and the answer for its `<p>` by way of the first call. */
const JSX = [
  ["nothing, with a style of its file's", box("", "<p sx={style} />"), ["<Box />"], INSIDE],
  [
    "nothing, in a render prop",
    box("", "<A row={(props) => <p {...props} />} />"),
    ["<Box />"],
    INSIDE,
  ],
  ["the rest of its props", box("{ a, ...rest }", "<p {...rest} />"), ["<Box />"], CALL],
  ["all its props", box("given", "<p {...given} />"), ["<Box />"], CALL],
  ["a class", box("{ className }", "<p className={`a ${className}`} />"), ["<Box />"], CALL],
  ["sx", box("{ sx }", "<p sx={[{ p: 1 }, sx]} />"), ["<Box />"], CALL],
  [
    "nothing",
    box("{ item }", "<p {...item.extra} className={item.className} />"),
    ["<Box />"],
    INSIDE,
  ],
  [
    "words that each call writes",
    box("{ children }", "<p>{children}</p>"),
    ["<Box>Hi</Box>", "<Box>Ho</Box>"],
    CALL,
  ],
  [
    "only data",
    box("{ children }", "<p>{children}</p>"),
    ["<Box>{a}</Box>", "<Box>{b}</Box>"],
    INSIDE,
  ],
  ["props, around its own words", box("props", "<p {...props}>Hi</p>"), ["<Box />"], INSIDE],
  [
    "props, to a section used once",
    box("props", `<p {...props}>${MANY}</p>`),
    ["<Box a />"],
    INSIDE,
  ],
  [
    "props, to a section used twice",
    box("props", `<p {...props}>${MANY}</p>`),
    ["<Box a />", "<Box b />"],
    CALL,
  ],
  [
    "props, to the rest of one control",
    box("props", "<b {...props}><p /></b>"),
    ["<Box />", "<Box />"],
    CALL,
  ],
  [
    "props, beside a part that acts",
    box("props", "<b {...props}><p onClick={go} /></b>"),
    ["<Box />"],
    INSIDE,
  ],
  [
    "props, around a heading",
    box("{ title, ...rest }", "<b {...rest}><p>{title}</p></b>"),
    ['<Box title="Hi" />', "<Box />"],
    INSIDE,
  ],
];

test("source passes through a component that lets its caller decide", async (t) => {
  const each = ([, component, calls], at) => [
    [`${at}/Box.jsx`, component],
    [`${at}/Page.jsx`, page(...calls)],
  ];
  const { place } = await startProject(t, Object.fromEntries(JSX.flatMap(each)));
  for (const [at, [name, , , answer]] of JSX.entries()) {
    const tags = [
      [`${at}/Box.jsx`, "<p"],
      [`${at}/Page.jsx`, "<Box"],
    ];
    const { source } = await place(tags, { tag: "p", text: "Hi" });
    assert.equal(spell(source), `${at}/${answer}`, `forwards ${name}`);
  }
});

test("the agent gets the call, the shared tag with its uses, and the code", async (t) => {
  const { world, project, extension, elementOf } = await startProject(t, {
    ...SHOP,
    "src/Menu.jsx": `import { Button } from "./Button";\n<Button>Open</Button>; <ButtonBar />`,
    "src/Other.jsx": `import { Button } from "kit";\n<Button>Not ours</Button>`,
    "src/Toolbar.test.jsx": TOOLBAR,
  });
  await extension.submit(noteOn(elementOf(...SAVE)));
  const agent = await world.agent({ cwd: project });
  const read = async (detail) => (await agent.call("read_annotations", { detail })).annotations[0];
  const where = {
    file: "src/Toolbar.jsx",
    line: 5,
    column: 7,
    definedAt: { file: "src/Button.jsx", line: 2, uses: 3 },
  };
  assert.deepEqual((await read("brief")).source, where);
  assert.deepEqual((await read("standard")).source, {
    ...where,
    code: `<Button size="sm" tabIndex={2} wide onClick={save}>Save</Button>`,
    props: { size: "sm", tabIndex: 2, wide: true },
    components: [{ name: "Button", file: "src/Toolbar.jsx", line: 5 }],
  });
});

test("a render prop's argument is not taken for the component's props", async (t) => {
  const { place } = await startProject(t, {
    "Form.jsx": `export function Form(props) {\n  return <Field render={(props) => <p {...props} />} />;\n}`,
    "Page.jsx": `import { Form } from "./Form";\n<Form />`,
    "Menu.svelte": `<Item>\n{#snippet child({ props })}\n<p {...props}></p>\n{/snippet}\n</Item>`,
    "Page.svelte": "<Menu />",
  });
  const sourceOf = async (...tags) => spell((await place(tags, { tag: "p" })).source);
  assert.equal(await sourceOf(["Form.jsx", "<p "], ["Form.jsx", "<Field"]), "Form.jsx:2");
  assert.equal(await sourceOf(["Menu.svelte", "<p"], ["Page.svelte", "<Menu"]), "Menu.svelte:3");
});

test("a component that a library is handed passes on to that call", async (t) => {
  const { place } = await startProject(t, {
    "Button.jsx": BUTTON,
    "Nav.jsx": `export const Nav = () => <Item component={Button} />;`,
  });
  const tags = [["Button.jsx", "<button"], { file: "", component: "Button" }, ["Nav.jsx", "<Item"]];
  assert.equal(spell((await place(tags, { tag: "button" })).source), "Nav.jsx:1");
});

test("routers and frames without a file are left out of the components", async (t) => {
  const { place } = await startProject(t, {
    "Page.jsx": `export const Page = () => <p />;`,
    "Layout.jsx": `export const Layout = () => <Outlet />;`,
    "App.jsx": `export const App = () => <Layout />;`,
  });
  const router = { file: "", component: "Page" };
  const tags = [["Page.jsx", "<p"], router, ["Layout.jsx", "<Outlet"], ["App.jsx", "<Layout"]];
  const { source } = await place(tags, { tag: "p" });
  assert.deepEqual(source.components, [{ name: "Layout", file: "App.jsx", line: 1 }]);
});

test("the person's step and scope, an arrow's tail, the clicks and look-alikes reach the agent", async (t) => {
  const { world, project, extension, elementOf } = await startProject(t, SHOP);
  const undo = elementOf([SAVE[0][0], ["src/Toolbar.jsx", "<Button>"]], { tag: "button" });
  const note = noteOn(elementOf(...SAVE, { sourceStep: 0 }), {
    scope: "everywhere",
    steps: ["click a", "click button"],
    stepTrails: [{ step: 1, trail: undo.trail }],
  });
  const alike = { ...note.marks[0], element: { ...undo, trail: undefined }, sameSource: true };
  note.marks = [{ ...note.marks[0], from: undo }, alike, alike];
  await extension.submit(note);
  const agent = await world.agent({ cwd: project });
  const [read] = (await agent.call("read_annotations")).annotations;
  assert.deepEqual([spell(read.source), read.scope], ["src/Button.jsx:2", "everywhere"]);
  assert.equal(spell(read.from.source), "src/Toolbar.jsx:6");
  assert.deepEqual(read.steps, ["click a", "click button at src/Toolbar.jsx:6"]);
  assert.deepEqual([read.alike, read.marks, read.marksOmitted], [3, undefined, undefined]);
});
