// Where an element's words are found, and when nothing is said.

import assert from "node:assert/strict";
import { test } from "node:test";
import { spell, startProject } from "./project.mjs";

const view = (content, imports = "") =>
  `${imports}\nexport function View({ item }) {\n  return <p>${content}</p>;\n}`;

/** Gives the `textAt` of the `<p>` in src/View.jsx, if it shows `text`. */
async function start(t, files) {
  const { place } = await startProject(t, files);
  return async (text, fields, ...around) => {
    const lineage = [{ tag: "p", text }, ...around];
    return spell((await place([["src/View.jsx", "<p"]], lineage, fields)).textAt);
  };
}

test("words at the source need no other place", async (t) => {
  const textAt = await start(t, {
    "src/View.jsx": view("Read more &rarr;", `import "./data";`),
    "src/data.js": `export const label = "Read more →";`,
  });
  assert.equal(await textAt("Read more →"), undefined);
});

test("of equal strings, imports, the property and the record choose one", async (t) => {
  const textAt = await start(t, {
    "src/View.jsx": view("{item.title}", `import { plans } from "@/data";`),
    "src/data/index.ts": `export * from "./plans";`,
    "src/data/plans.ts": `export const plans = [
      { model: "Pro",
        title: "Pro" },
      { title: "Free", owner: "Ada" },
      { title: "Free", owner: "Bob" },
      { title: "trial" }];`,
    "src/admin/plans.ts": `export const plans = [{ title: "Pro" }];`,
  });
  assert.equal(await textAt("Pro"), "src/data/plans.ts:3");
  assert.equal(await textAt("Free", { within: "Bob since May" }), "src/data/plans.ts:5");
  assert.equal(await textAt("Free"), undefined);
  assert.equal(await textAt("Trial"), "src/data/plans.ts:6");
});

test("a value is found without the text that the tag puts around it", async (t) => {
  const textAt = await start(t, {
    "src/View.jsx": `${view("${item.price}")}\nconst all = [{ seats: 12 },\n{ price: 12 }];`,
  });
  assert.equal(await textAt("$12"), "src/View.jsx:6");
});

test("words from a server have no place, though the project has the same string", async (t) => {
  const textAt = await start(t, {
    "src/View.jsx": `${view("{item.status}")}\nconst filters = [{ label: "Active" }];\n<b>Late</b>`,
    "src/View.test.jsx": `const item = { status: "Paid" };`,
    "server/orders.json": `[{ "status": "Sent" }]`,
    "src/locales/en.json": `{ "open": "Open" }`,
  });
  const found = await Promise.all(["Active", "Late", "Paid", "Sent", "Open"].map((s) => textAt(s)));
  assert.deepEqual(found, Array(5).fill(undefined));
});

test("a message is found by its key, in the page's language, and with its blanks filled", async (t) => {
  const catalogue = `{\n"a": { "save": "OK" },\n"b": { "save": "OK" },\n"hi": "Hello, {name}!"\n}`;
  const textAt = await start(t, {
    "src/View.jsx": view(`{t("b.save")}{t("hi", user)}`),
    "src/locales/de.json": catalogue,
    "src/locales/en.json": catalogue,
  });
  assert.equal(await textAt("OK", { trail: { lang: "de-AT" } }), "src/locales/de.json:3");
  assert.equal(await textAt("Hello, Ada!", { trail: { lang: "en" } }), "src/locales/en.json:4");
  assert.equal(await textAt("OK"), undefined);
});

test("words are found in a schema and in front matter", async (t) => {
  const textAt = await start(t, {
    "src/View.jsx": view("{error ?? title}", `import { schema } from "./schema.js";`),
    "src/schema.ts": `export const schema = z.object({\n  role: z.string().min(1, 'Pick a role.') });`,
    "posts/one.md": `---\ndate: 2020\ntitle: "It's here"\n---\n\nIt's here`,
  });
  assert.equal(await textAt("Pick a role."), "src/schema.ts:2");
  assert.equal(await textAt("It's here"), "posts/one.md:3");
});

test("words that a caller passes as a prop are at that prop", async (t) => {
  const { place } = await startProject(t, {
    "Card.jsx": `export const Card = ({ title }) => <div><h2>{title}</h2></div>;`,
    "Page.jsx": `<Card\n  icon={<img alt="Sales" />}\n  title="Sales"\n/>`,
  });
  const tags = [
    ["Card.jsx", "<h2"],
    ["Page.jsx", "<Card"],
  ];
  const { source, textAt } = await place(tags, { tag: "h2", text: "Sales" });
  assert.deepEqual([spell(source), spell(textAt)], ["Card.jsx:1", "Page.jsx:3"]);
});

test("an element that Markdown or MDX made has its block as its source", async (t) => {
  const { place } = await startProject(t, {
    "Guide.mdx": "# Set up\n\n```\nSet up\n```\n\nRun [the tool](a.md)\nonce a day.\n",
    "Post.jsx": "export const Post = () => <Content />;",
  });
  const sourceOf = async (tags, tag, text) => spell((await place(tags, { tag, text })).source);
  assert.equal(await sourceOf([{ file: "Guide.mdx" }], "h1", "Set up"), "Guide.mdx:1");
  assert.equal(await sourceOf([{ file: "?" }], "p", "Run once a day."), "Guide.mdx:7");
  const rendered = [{ file: "" }, ["Post.jsx", "<Content"]];
  assert.equal(await sourceOf(rendered, "a", "the tool"), "Guide.mdx:7");
});
