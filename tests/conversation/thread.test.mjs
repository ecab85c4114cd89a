// The dialogue in a pin.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startShop, storedIn, until } from "../support/index.mjs";

const standing = (panel, text) => panel.getByRole("status").getByText(text).waitFor();

/** One note with its thread open, which an agent has just taken. */
async function startThread(t) {
  const shop = await startShop(t);
  const { world, tab } = shop;
  const [agent, panel] = [await world.agent({ name: "fixer" }), await tab.panel()];
  const news = async () => (await agent.call("watch_annotations")).annotations[0];
  await tab.comment("#buy", "Make it stand out");
  await tab.submit();
  await tab.click(".pin", /, sent/);
  await standing(panel, "Sent");
  await tab.typing();
  return { ...shop, agent, panel, news, annotationId: (await news()).id };
}

test("question, answer, resolve, reopen and accept", async (t) => {
  const { world, tab, panel, agent, news, annotationId } = await startThread(t);
  const say = async (words) => {
    await tab.page.keyboard.type(words);
    await tab.page.keyboard.press("Enter");
  };
  await standing(panel, "Seen by fixer");
  await agent.call("acknowledge", { annotationId });
  await standing(panel, "fixer is on it");

  await agent.call("reply", { annotationId, message: "Green or red?" });
  await standing(panel, "Needs your answer");
  await panel.getByText("Green or red?").waitFor();
  const [answered] = await Promise.all([news(), say("Green")]);
  assert.equal(answered.change, "answered");
  assert.match(JSON.stringify(answered.thread.at(-1)), /"Green"/);

  await agent.call("resolve", { annotationId, summary: "It is green now" });
  await standing(panel, "Resolved");
  await panel.getByText("It is green now").waitFor();
  const [reopened] = await Promise.all([news(), say("Darker, please")]);
  assert.equal(reopened.change, "reopened");
  assert.match(JSON.stringify(reopened.thread.at(-1)), /Darker, please/);

  await agent.call("resolve", { annotationId, summary: "Darker" });
  await panel.getByRole("button", { name: "Accept" }).click();
  await tab.gone(".pin");
  const { stdout } = await world.run(["show", annotationId, "--json"]);
  assert.match(stdout, /"status": ?"accepted"/);
});

test("an edit and a deletion after sending reach the agent", async (t) => {
  const { tab, panel, agent, news, annotationId } = await startThread(t);
  await panel.getByRole("button", { name: "Edit" }).click();
  await panel.getByRole("textbox", { name: "Comment" }).pressSequentially(" more");
  await tab.page.keyboard.press("Enter");
  const { change, comment, cropPath } = await news();
  assert.deepEqual([change, comment], ["edited", "Make it stand out more"]);
  assert.ok(cropPath, "the note keeps its crop");

  await tab.click(".pin");
  await panel.getByRole("button", { name: "Delete" }).click();
  await panel.getByRole("button", { name: "Delete note" }).click();
  assert.match(
    JSON.stringify((await agent.call("watch_annotations")).deleted),
    RegExp(annotationId),
  );
  await tab.gone(".pin");
});

test("a dismissed note shows its reason and can be reopened without words", async (t) => {
  const { panel, agent, news, annotationId } = await startThread(t);
  await agent.call("dismiss", { annotationId, reason: "It is in the design system" });
  await panel.getByText("It is in the design system").waitFor();
  await panel.getByRole("button", { name: "Reopen" }).click();
  assert.equal((await news()).change, "reopened");
});

test("every open tab follows, and the badge speaks for pages out of view", async (t) => {
  const { world, browser, url, tab, agent, annotationId } = await startThread(t);
  const badge = (text) => until(async () => (await browser.icon()).badge === text, `badge ${text}`);
  await badge("1");
  await tab.press();
  await tab.ready();
  const second = await browser.annotate(url);
  await second.comment("#save", "A draft");
  await browser.open(await world.serve({ "/": "<title>Elsewhere</title>" }));

  await agent.call("reply", { annotationId, message: "Which shade?" });
  await badge("1?");
  for (const one of [tab, second]) {
    await one.page.bringToFront();
    await one.find(".pin", /question/i);
    await one.find(".pin", /^Note 2/);
    await one.page.close();
  }
  await agent.call("resolve", { annotationId });
  await badge("1✓");
  assert.match((await browser.icon()).title, /1 to check/);
});

test("a half-typed answer outlives a reload", async (t) => {
  const { tab, panel } = await startThread(t);
  await tab.page.keyboard.type("On second thought");
  await tab.page.keyboard.press("Escape");
  await panel.getByRole("dialog").waitFor({ state: "detached" });
  await tab.page.reload();
  await tab.click(".pin");
  const field = (await tab.panel()).getByRole("textbox", { name: "Reply" });
  await until(async () => (await field.inputValue()) === "On second thought");
});

test("a resolved note shows before and after under a slider", async (t) => {
  const { tab, panel, agent, annotationId } = await startThread(t);
  await tab.page.addStyleTag({ content: "#buy { background: #16a34a }" });
  await agent.call("resolve", { annotationId, summary: "Green" });

  await panel.getByText("background-color").waitFor();
  const [before, after] = [
    panel.getByAltText("Before the fix"),
    panel.getByAltText("After the fix"),
  ];
  assert.notEqual(await before.getAttribute("src"), await after.getAttribute("src"));
  await panel.getByRole("slider").press("End");
  assert.equal(
    await before.evaluate((image) => getComputedStyle(image).clipPath),
    "inset(0px 0% 0px 0px)",
  );
});

test("a half-typed edit outlives a reload, and Escape gives it up", async (t) => {
  const { browser, tab, panel, news } = await startThread(t);
  const comment = async () => (await tab.panel()).getByRole("textbox", { name: "Comment" });
  const isKept = async () => (await storedIn(browser, "drafts"))[0]?.draft.comment.endsWith("more");
  await panel.getByRole("button", { name: "Edit" }).click();
  await (await comment()).pressSequentially(" more");
  await until(isKept);
  await tab.page.reload();
  await tab.typing();
  await tab.page.keyboard.type(" still");
  await tab.page.keyboard.press("Enter");
  assert.equal((await news()).comment, "Make it stand out more still");
  assert.deepEqual(await storedIn(browser, "drafts"), []);

  await tab.click(".pin", /, se/);
  await (await tab.panel()).getByRole("button", { name: "Edit" }).click();
  await (await comment()).pressSequentially(" and more");
  await until(isKept);
  await tab.page.keyboard.press("Escape");
  await until(async () => (await storedIn(browser, "drafts")).length === 0);
});

test("an answer that the host refuses comes back to its field, with the reason", async (t) => {
  const { browser, tab, panel, news } = await startThread(t);
  // The field holds back what the host would refuse, so this one is spoilt on its way.
  await (
    await browser.worker()
  ).evaluate(() => {
    const { stringify } = JSON;
    JSON.stringify = (value, ...rest) => {
      if (value?.call?.action?.text === "Too long") {
        const { call } = value;
        value.call = { ...call, action: { ...call.action, text: "x".repeat(20_001) } };
      }
      return stringify(value, ...rest);
    };
  });
  await tab.page.keyboard.type("Too long");
  await tab.page.keyboard.press("Enter");
  await panel.getByText("the limit is 20000").waitFor();
  await panel.getByText("sending…").waitFor({ state: "detached" });
  const field = panel.getByRole("textbox", { name: "Reply" });
  await until(async () => (await field.inputValue()) === "Too long");

  await field.fill("Short");
  await tab.page.keyboard.press("Enter");
  assert.match(JSON.stringify((await news()).thread), /"Short"/);
  await panel.getByText("the limit is 20000").waitFor({ state: "detached" });
});

test("an edit in one tab is not undone by another that only showed it", async (t) => {
  const { browser, url, tab, panel, news, stored } = await startThread(t);
  await panel.getByRole("button", { name: "Edit" }).click();
  const field = panel.getByRole("textbox", { name: "Comment" });
  await field.fill("Half");
  const other = await browser.annotate(url);
  await other.click(".pin", /edit not saved/);
  await other.typing();

  await tab.page.bringToFront();
  await field.fill("Whole");
  await field.press("Enter");
  assert.equal((await news()).comment, "Whole");
  await other.page.bringToFront();
  await (await other.panel()).getByRole("log").getByText("Whole").waitFor();
  await other.page.mouse.click(600, 500);
  await other.gone(".panel");
  assert.deepEqual(await storedIn(browser, "outbox"), []);
  assert.equal((await stored())[0].comment, "Whole");
});

test("a half-typed edit gives way to the same edit finished in another tab", async (t) => {
  const { browser, url, tab, panel, news, stored } = await startThread(t);
  await panel.getByRole("button", { name: "Edit" }).click();
  await panel.getByRole("textbox", { name: "Comment" }).fill("Half");
  const other = await browser.annotate(url);
  await other.click(".pin", /edit not saved/);
  await other.typing();
  await other.page.keyboard.type(" and more");
  await other.page.keyboard.press("Enter");
  assert.equal((await news()).comment, "Half and more");

  await tab.page.bringToFront();
  await panel.getByRole("log").getByText("Half and more").waitFor();
  await tab.page.mouse.click(600, 500);
  await tab.gone(".panel");
  assert.deepEqual(await storedIn(browser, "outbox"), []);
  assert.equal((await stored())[0].comment, "Half and more");
});

test("an edit of a note that is deleted meanwhile becomes a draft", async (t) => {
  const { world, browser, tab, panel, stored, annotationId } = await startThread(t);
  await panel.getByRole("button", { name: "Edit" }).click();
  await panel.getByRole("textbox", { name: "Comment" }).fill("Still wanted");
  await until(async () => (await storedIn(browser, "drafts")).length === 1);
  await world.run(["delete", annotationId]);
  await tab.gone(".pin");
  await tab.press();
  await tab.find(".pin", /draft/);
  await tab.submit();
  assert.equal((await until(async () => (await stored())[0])).comment, "Still wanted");
});
