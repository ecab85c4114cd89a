import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { draft, PAGE, picture } from "./extension.mjs";
import { comments, startScene, take, untilPin, untilWatching } from "./scene.mjs";

async function json(world, ...args) {
  const { code, stdout, stderr } = await world.run([...args, "--json"]);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test("a shell can be the agent, from watch to resolve", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const watch = json(world, "watch");
  await untilWatching(extension);
  const [first, second, third] = await extension.submit(["one", "two", "three"]);
  assert.deepEqual(comments(await watch), ["one", "two", "three"]);
  // The hold outlives the command.
  assert.equal((await take(agent)).count, 0);
  assert.equal((await json(world, "watch", "--timeout", "0")).timeout, true);

  await json(world, "acknowledge", first.id);
  await json(world, "reply", first.id, "Which one?");
  await untilPin(extension, first, ({ thread }) => thread[0]?.text === "Which one?");
  await extension.act(first, "answer", { text: "The left" });
  assert.equal((await json(world, "watch")).annotations[0].change, "answered");

  await json(world, "resolve", first.id, "--summary", "Done");
  await json(world, "dismiss", second.id, "--reason", "By design");
  assert.deepEqual((await json(world, "delete", third.id)).deleted, [third.id]);
  assert.equal((await json(world, "show", first.id)).thread.at(-1).text, "Done");
  assert.deepEqual(comments(await json(world, "list", "--status", "dismissed")), ["two"]);
  const status = await json(world, "status");
  assert.deepEqual([status.open, status.toCheck, status.browsers.length], [0, 2, 1]);
});

test("an agent can wait in a shell and answer through MCP", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Both ways");
  await json(world, "watch");
  await agent.call("acknowledge", { annotationId: note.id });
  await agent.call("reply", { annotationId: note.id, message: "Sure?" });
  await extension.act(note, "answer", { text: "Yes" });
  assert.equal((await json(world, "watch")).annotations[0].thread.at(-1).text, "Yes");
  await agent.call("acknowledge", { annotationId: note.id });
  await assert.rejects(
    (await world.agent()).call("acknowledge", { annotationId: note.id }),
    /taken/,
  );
  await agent.call("resolve", { annotationId: note.id });
});

test("with the id from its instructions, a background watch gets the server's answers", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const command = /annotation-overlay (watch --as \w+)/
    .exec(agent.client.getInstructions())[1]
    .split(" ");
  const [note] = await extension.submit("Asked through MCP");
  await agent.call("reply", { annotationId: note.id, message: "Sure?" });
  const watch = json(world, ...command);
  await untilWatching(extension);
  assert.deepEqual(
    extension.agents().map(({ name }) => name),
    ["test-agent"],
  );
  await extension.act(note, "answer", { text: "Yes" });
  assert.equal((await watch).annotations[0].thread.at(-1).text, "Yes");
  await agent.call("resolve", { annotationId: note.id });
  await agent.close();
  assert.match((await world.run(command)).stderr, /No server \w+ is running/);
});

test("a watch that cannot print gives its note back", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const watch = world.spawn(["watch"]);
  watch.stdout.destroy();
  await untilWatching(extension);
  const exited = once(watch, "exit");
  await extension.submit("Unheard");
  await exited;
  assert.deepEqual(comments(await take(agent)), ["Unheard"]);
});

test("capture prints the path of the browser's picture", async (t) => {
  const { base64 } = picture();
  const tiles = [{ base64, area: { x: 0, y: 0, w: 8, h: 8 } }];
  const { world, extension } = await startScene(t, {
    answer: () => ({ ok: { tabUrl: PAGE, tiles } }),
  });
  await until(() => extension.agents().length === 1);
  const { stdout } = await world.run(["capture"]);
  assert.equal(readFileSync(stdout.trim(), "base64"), base64);
});

test("the event log resumes, filters and follows", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const events = async (...args) => parseLines((await world.run(["events", ...args])).stdout);
  const [note] = await extension.submit("shop");
  const [other] = await extension.submit("docs", { url: "https://docs.test:8443/" });
  await agent.call("acknowledge", { annotationId: note.id });

  const all = await events();
  assert.deepEqual(
    all.map(({ type, annotationId, by }) => [type, annotationId, by]),
    [
      ["submitted", note.id, undefined],
      ["submitted", other.id, undefined],
      ["acknowledged", note.id, "test-agent"],
    ],
  );
  assert.deepEqual(await events("--since", String(all[1].sequence)), [all[2]]);
  assert.deepEqual(await events("--session", all[0].sessionId), [all[0], all[2]]);
  assert.deepEqual(await events("--domain", "DOCS.test"), [all[1]]);
  assert.deepEqual(await events("--domain", "docs.test:8443"), [all[1]]);

  // No browser is needed to hear of an agent's steps.
  await extension.close();
  let printed = "";
  world.spawn(["events", "--follow"]).stdout.on("data", (more) => (printed += more));
  await until(() => parseLines(printed).length === 3);
  await agent.call("resolve", { annotationId: note.id });
  await until(() => parseLines(printed)[3]?.type === "resolved");
});

test("text from people, pages and agents cannot steer the terminal or forge a line", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const nasty = "\u001b[2J\u009b31m\u202e\r\n  comment  forged";
  const note = draft("Mine \u001b]0;title\u0007");
  Object.assign(note.marks[0].element, { selector: nasty, elementText: nasty, within: nasty });
  await extension.submit(note, { title: nasty });
  await agent.call("reply", { annotationId: note.id, message: nasty });
  for (const args of [
    ["list", "--all"],
    ["show", note.id],
    ["show", note.id, "--json"],
    ["status"],
  ]) {
    const { stdout } = await world.run(args);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
    assert.doesNotMatch(stdout, /^ *comment +forged/m);
  }
  assert.equal((await json(world, "show", note.id)).selector, nasty);
});

test("a wrong id fails with the next step", async (t) => {
  const { world } = await startScene(t);
  for (const command of ["show", "resolve", "delete", "verify"]) {
    const { code, stdout, stderr } = await world.run([command, "nope"]);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /no note nope.*annotation-overlay list/);
  }
});
