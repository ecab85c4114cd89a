// The rules of waking. tests/setup/waking.test.mjs has the real clients.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startWorld, until } from "../support/index.mjs";
import { PAGE, startExtension } from "./extension.mjs";
import { runHook, startWaiting, untilActivity, WAKE_CODE } from "./hooks.mjs";
import { comments, startClock, take, untilWatching } from "./scene.mjs";

async function start(t, options) {
  const world = await startWorld(t);
  const shop = world.project("shop");
  const extension = await startExtension(world);
  const agent = await world.agent({ cwd: shop, ...options });
  await extension.route(PAGE, shop);
  return { world, shop, extension, agent };
}

const recipientAt = async (extension, url) => (await extension.call("routing", { url })).recipient;

test("a wake-up is fixed text, claims nothing, and is not repeated", async (t) => {
  const { world, extension, agent } = await start(t);
  const first = await startWaiting(world, extension);
  const [note] = await extension.submit("Secret words");
  const { code, stderr } = await first.ended;
  assert.equal(code, WAKE_CODE);
  assert.doesNotMatch(stderr, /Secret|Buy|shop/);
  await untilActivity(extension, ({ state }) => state === "busy");

  const second = await startWaiting(world, extension, "Stop");
  assert.equal((await extension.call("site", { url: PAGE })).notes[0].holder, undefined);
  assert.deepEqual(comments(await take(agent)), ["Secret words"]);
  assert.match((await take(agent)).hint, /still have to finish/);
  await agent.call("reply", { annotationId: note.id, message: "Which?" });
  assert.match((await take(agent)).hint, /watch again/);
  await extension.act(note, "answer", { text: "That one" });
  assert.equal((await second.ended).stderr, stderr);
  await take(agent);
  await agent.call("resolve", { annotationId: note.id });
  assert.match((await take(agent)).hint, /End your turn/);
});

test("a note with no project and an import wake only an agent that was chosen", async (t) => {
  const { world, shop, extension } = await start(t);
  const elsewhere = await startWorld(t);
  await (await startExtension(elsewhere)).submit("Imported");
  const file = join(world.dir, "notes.json");
  writeFileSync(file, (await elsewhere.run(["export", "--all"])).stdout);
  const { ended } = await startWaiting(world, extension);

  const url = "https://unknown.test/";
  assert.equal(await recipientAt(extension, url), undefined);
  await extension.submit("No project", { url });
  assert.equal((await world.run(["import", file], { cwd: shop })).code, 0);
  await runHook(world, "claude", "PreToolUse", { tool_input: { file_path: join(shop, "a.css") } });
  const activity = await untilActivity(extension, ({ editing }) => editing === "a.css");
  assert.deepEqual([activity.state, activity.queued], ["idle", []]);

  await extension.route(url, null, extension.agents()[0].id);
  assert.equal((await ended).code, WAKE_CODE);
});

test("a busy agent is not told of a note that has moved to another project", async (t) => {
  const { world, extension } = await start(t);
  await runHook(world, "gemini", "BeforeAgent");
  await untilActivity(extension, ({ state }) => state === "busy");
  await extension.submit("Bigger");
  await untilActivity(extension, ({ queued }) => queued.length === 1);
  await extension.route(PAGE, world.project("blog"));
  await untilActivity(extension, ({ queued }) => queued.length === 0);
});

test("an agent that is watching gets the note, and no session is woken", async (t) => {
  const { world, shop, extension } = await start(t, { name: "cursor" });
  await runHook(world, "cursor", "beforeSubmitPrompt", { workspace_roots: [shop] });
  await untilActivity(extension, ({ state }) => state === "busy");
  const watch = (await world.agent({ cwd: shop, name: "watcher" })).call("watch_annotations");
  await untilWatching(extension);
  const watcher = extension.agents().find(({ watching }) => watching);
  assert.equal(await recipientAt(extension, PAGE), watcher.id);
  await extension.submit("Bigger");
  assert.deepEqual(comments(await watch), ["Bigger"]);
  const stop = { workspace_roots: [shop], status: "completed" };
  assert.deepEqual(JSON.parse((await runHook(world, "cursor", "stop", stop)).stdout), {
    continue: true,
  });
});

test("one hook waits for a session, and outlasts a restart of its server", async (t) => {
  const { world, shop, extension, agent } = await start(t);
  const older = await startWaiting(world, extension);
  const newer = runHook(world, "claude", "Stop");
  assert.equal((await older.ended).code, 0);
  await agent.close();
  await until(() => extension.agents().length === 0);
  await world.agent({ cwd: shop });
  await untilActivity(extension, ({ canWake }) => canWake);
  await extension.submit("Bigger");
  assert.equal((await newer).code, WAKE_CODE);
});

test("a busy agent is told of a note although its server restarted meanwhile", async (t) => {
  const { world, shop, extension, agent } = await start(t);
  const earlier = runHook(world, "claude", "UserPromptSubmit");
  await untilActivity(extension, ({ state }) => state === "busy");
  await extension.submit("Bigger");
  await untilActivity(extension, ({ queued }) => queued.length === 1);
  await agent.close();
  await until(() => extension.agents().length === 0);
  await world.agent({ cwd: shop });
  // Either hook may reach the new server last, and so be the one that waits.
  const codes = [];
  for (const hook of [earlier, runHook(world, "claude", "Stop")])
    void hook.then(({ code }) => codes.push(code));
  await until(() => codes.includes(WAKE_CODE));
});

test("a session with two of our servers is woken", async (t) => {
  const { world, shop, extension } = await start(t);
  await world.agent({ cwd: shop });
  const ended = runHook(world, "claude", "SessionStart");
  await until(() => extension.agents().some(({ activity }) => activity?.canWake));
  await extension.submit("Bigger");
  assert.equal((await ended).code, WAKE_CODE);
});

test("an edit of a note that one session ignored goes to the session used since, and to it alone", async (t) => {
  const { world, shop, extension } = await start(t);
  await runHook(world, "gemini", "BeforeAgent");
  await untilActivity(extension, ({ state }) => state === "busy");
  const [note] = await extension.submit("Bigger");
  await untilActivity(extension, ({ queued }) => queued.length === 1);
  await world.agent({ cwd: shop, name: "cursor" });
  await runHook(world, "cursor", "beforeSubmitPrompt", { workspace_roots: [shop] });
  const told = () => extension.agents().filter(({ activity }) => activity.queued.length > 0);
  await until(() => extension.agents().filter(({ activity }) => activity).length === 2);
  await extension.act(note, "edit", { draft: { ...note, comment: "Much bigger" }, pictures: [] });
  await until(() => told().length === 1 && /cursor/i.test(told()[0].name));
});

test("a hook ends at once in a script, without a server, or with input that it cannot read", async (t) => {
  const { world, agent } = await start(t);
  const ended = { code: 0, stdout: "", stderr: "" };
  for (const env of [
    {},
    { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" },
    { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_PID: "1" },
  ]) {
    assert.deepEqual(await runHook(world, "claude", "SessionStart", {}, env), ended);
  }
  assert.deepEqual(await world.run(["hook", "claude"], { input: "{" }), ended);
  await agent.close();
  assert.deepEqual(await runHook(world, "claude", "Stop"), ended);
});

for (const [client, starts, ends, field] of [
  ["cursor", "beforeSubmitPrompt", "stop", "followup_message"],
  ["gemini", "BeforeAgent", "AfterAgent", "reason"],
]) {
  test(`${client} is told as its turn ends, and once`, async (t) => {
    const { world, shop, extension } = await start(t, { name: client });
    const fields = { workspace_roots: [shop], status: "completed" };
    const run = async (event) => JSON.parse((await runHook(world, client, event, fields)).stdout);
    await run(starts);
    await untilActivity(extension, ({ state, canWake }) => state === "busy" && !canWake);
    await extension.submit("Bigger");
    await untilActivity(extension, ({ queued }) => queued.length === 1);
    assert.match((await run(ends))[field], /watch_annotations/);
    assert.deepEqual(await run(ends), { continue: true });
  });
}

test("a hook gives a server that was started in home its project", async (t) => {
  const world = await startWorld(t);
  const [shop, extension] = [world.project("shop"), await startExtension(world)];
  const agent = await world.agent({ cwd: world.env.HOME });
  await runHook(world, "gemini", "SessionStart", { cwd: shop });
  await until(() => extension.agents()[0].project === shop);
  assert.equal((await take(agent)).count, 0);
});

test("a hook's event keeps the agent's claims", async (t) => {
  const world = await startWorld(t);
  const clock = startClock(world);
  const extension = await startExtension(world, { env: clock.env });
  const agent = await world.agent({ env: clock.env });
  await extension.submit("Bigger");
  await take(agent);
  const since = async () => (await extension.call("site", { url: PAGE })).notes[0].holder.since;
  const taken = await since();
  clock.set(8);
  await runHook(world, "claude", "PostToolUse");
  await until(async () => (await since()) >= taken + 8 * 60_000);
  clock.set(16);
  assert.equal((await take(await world.agent({ env: clock.env }))).count, 0);
});
