// Working through the agent's answers, and choosing how and to whom notes go.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startShop, until } from "../support/index.mjs";

const comments = ({ annotations }) => annotations.map(({ comment }) => comment);

test("from the pill, keys step through the notes, scroll to each, and settle them", async (t) => {
  const { world, tab, send } = await startShop(t);
  const agent = await world.agent();
  await send({ "#title": "One", "#buy": "Two", "#save": "Three" });
  await tab.page.locator("#terms").scrollIntoViewIfNeeded();
  await send({ "#terms": "Four" });
  const ids = (await agent.call("read_annotations")).annotations.map(({ id }) => id);
  await agent.call("resolve", { annotationId: ids.slice(0, 3), summary: "Done" });
  await agent.call("reply", { annotationId: ids[3], message: "Which terms?" });

  await tab.click(".pill button", /3 to check, 1 question/);
  const panel = await tab.panel();
  const { keyboard } = tab.page;
  const at = async (place, words) => {
    await panel.getByText(place).waitFor();
    await panel.getByText(words, { exact: true }).waitFor();
    await tab.typing();
  };
  await at("1 of 4", "One");
  assert.equal(await tab.page.evaluate(() => scrollY), 0);
  await keyboard.press("ArrowLeft");
  await at("4 of 4", "Which terms?");
  assert.ok((await tab.page.evaluate(() => scrollY)) > 500);
  await keyboard.type("The returns policy");
  await keyboard.press("Enter");
  await at("1 of 3", "One");
  await panel.getByRole("button", { name: "Accept", exact: true, disabled: false }).waitFor();
  await keyboard.press("Enter");
  await at("1 of 2", "Two");
  await keyboard.type("Not yet");
  await keyboard.press("Enter");
  await at("1 of 1", "Three");
  await panel.getByRole("button", { name: "Accept all" }).click();

  await until(async () => {
    const accepted = await agent.call("read_annotations", { status: "accepted" });
    return comments(accepted).join() === "One,Three";
  });
  assert.deepEqual(comments(await agent.call("read_annotations")), ["Two", "Four"]);
});

test("with the live switch on, each confirmed note goes by itself", async (t) => {
  const { world, tab } = await startShop(t);
  const agent = await world.agent();
  await tab.click("button", /^Live/);
  for (const [selector, words] of [
    ["#buy", "First"],
    ["#save", "Second"],
  ]) {
    await tab.comment(selector, words);
    const news = await agent.call("watch_annotations", { batchWindowSeconds: 0 });
    assert.deepEqual(comments(news), [words]);
  }
  await tab.find("[role=toolbar]");
});

test("the picker sends notes to another project, and to one agent in it", async (t) => {
  const { world, tab, send } = await startShop(t);
  const [shop, blog] = [world.project("shop"), world.project("blog")];
  const [ada, bob, cy] = [
    await world.agent({ name: "ada", cwd: shop }),
    await world.agent({ name: "bob", cwd: shop }),
    await world.agent({ name: "cy", cwd: blog }),
  ];
  const panel = await tab.panel();
  const choose = async (name, shown) => {
    await tab.click(".destination");
    await panel.getByRole("radio", { name }).click();
    await tab.find(".destination", shown);
    await panel.getByRole("radio", { name, checked: true }).waitFor();
    await tab.page.keyboard.press("Escape");
    await panel.getByRole("dialog").waitFor({ state: "detached" });
  };

  await choose(/^blog/, /cy.*blog/);
  await send({ "#buy": "For the blog" });
  assert.deepEqual(comments(await cy.call("watch_annotations")), ["For the blog"]);

  await tab.press();
  await choose(/^bob/, /bob.*shop/);
  await send({ "#save": "For Bob" });
  assert.equal((await ada.call("read_annotations")).count, 0);
  assert.deepEqual(comments(await bob.call("watch_annotations")), ["For Bob"]);
});
