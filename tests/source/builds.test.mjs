// Ways to build and serve an app that give less debug data than a framework's own dev server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startExtension } from "../core/extension.mjs";
import { startWorld } from "../support/index.mjs";
import { hydrated, NEXT, startApp, VITE } from "./frameworks.mjs";

let world, browser;
before(async () => {
  world = await startWorld();
  browser = await world.browser();
});
after(() => world.close());

/** Starts an app and an agent in its project, for one test. */
async function start(t, layers, command) {
  // Its own world ends the server with the test, and only then removes the files.
  const app = await startApp(await startWorld(t), { layers, command });
  const agent = await world.agent({ cwd: app.project });
  t.after(() => agent.close());
  return { ...app, agent };
}

/** Marks each of the words, and gives the `file:line` that the agent gets for it. */
async function placesOf(tab, agent, words) {
  await tab.press();
  await tab.ready();
  for (const word of words) await tab.comment(`text="${word}"`, word);
  await tab.submit();
  const { annotations } = await agent.call("watch_annotations", { timeoutSeconds: 30 });
  await agent.call("clear_annotations");
  return annotations.map(({ source }) => `${source?.file}:${source?.line}`);
}

const BASKET = {
  SHIPPING: "Basket.jsx",
  RETURNS: "Basket.jsx",
  STATUS: "Basket.jsx",
  TAX: "Total.jsx",
};

async function assertBasket(tab, { app, agent }, build = "") {
  const expected = Object.entries(BASKET).map(([word, file]) => {
    const lines = readFileSync(join(app, "src", file), "utf8").split("\n");
    const index = lines.findIndex((line) => line.includes(`words.${word.toLowerCase()}}<`));
    // Its stack is that of the other branch, and without the compiler's place nothing replaces it.
    const isUnknown = word === "STATUS" && build.startsWith("plain");
    return `apps/web/src/${file}:${isUnknown ? undefined : index + 1}`;
  });
  assert.deepEqual(await placesOf(tab, agent, Object.keys(BASKET)), expected, build);
}

/** Moves each paragraph to where another was, and the other modules of its bundle with it. */
function editBasket({ app }) {
  const path = join(app, "src/Basket.jsx");
  const text = readFileSync(path, "utf8");
  writeFileSync(path, `\n${text.replace("      <p>", "      <small>New</small>\n$&")}`);
}

async function open(url) {
  const tab = await browser.open(url);
  await hydrated(tab.page, "[lang=en]:not(html)", "__reactFiber");
  return tab;
}

test("webpack: maps without columns, evaluated modules and no maps, also after a hot update", async (t) => {
  const app = await start(t, ["basket", "webpack"], "webpack serve --host 127.0.0.1");
  const builds = (await import(join(app.app, "webpack.config.js"))).default.map(({ name }) => name);
  const tabs = [];
  for (const build of builds) {
    tabs.push(await open(`${app.url}?${build}`));
    await assertBasket(tabs.at(-1), app, build);
  }
  editBasket(app);
  for (const [index, tab] of tabs.entries()) {
    await tab.page.waitForSelector("small");
    await assertBasket(tab, app, `${builds[index]}, updated`);
  }
});

test("Turbopack: lines are right after a hot update, in the edited module and beside it", async (t) => {
  const app = await start(t, ["basket", "next-basket"], NEXT);
  const tab = await open(app.url);
  await assertBasket(tab, app);
  editBasket(app);
  await tab.page.waitForSelector("small");
  await assertBasket(tab, app);
});

test("a backend's page gets its lines from Vite on another port", async (t) => {
  const app = await start(t, ["vite", "react", "basket"], VITE);
  const backend = await world.serve({
    "/": `<!doctype html><div id="app"></div>
      <script type="module">
        import refresh from "${app.url}@react-refresh";
        refresh.injectIntoGlobalHook(window);
        window.$RefreshReg$ = () => {};
        window.$RefreshSig$ = () => (type) => type;
      </script>
      <script type="module" src="${app.url}@vite/client"></script>
      <script type="module" src="${app.url}src/main.jsx"></script>`,
  });
  await (await startExtension(world)).route(backend, app.project);
  const tab = await open(backend);
  await assertBasket(tab, app);
  editBasket(app);
  await tab.page.waitForSelector("small");
  await assertBasket(tab, app);
});

test("Pug templates in Vue have lines", async (t) => {
  const { url, agent } = await start(t, ["vite", "vue", "pug"], VITE);
  const tab = await browser.open(url);
  await hydrated(tab.page, "button");
  assert.deepEqual(await placesOf(tab, agent, ["Your basket", "Pay now"]), [
    "apps/web/src/Shop.vue:3",
    "apps/web/src/Shop.vue:4",
  ]);
});

test("Markdown and tags in MDX have lines", async (t) => {
  const { url, agent } = await start(t, ["vite", "mdx"], VITE);
  const tab = await browser.open(url);
  await hydrated(tab.page, "button");
  const words = ["Getting started", "Fill the kettle before you boil it.", "Read on"];
  assert.deepEqual(
    await placesOf(tab, agent, words),
    [1, 3, 5].map((line) => `apps/web/src/Guide.mdx:${line}`),
  );
});
