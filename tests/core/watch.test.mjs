import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { draft, startExtension } from "./extension.mjs";
import { cancelLastCall, comments, startScene, take, untilPin, untilWatching } from "./scene.mjs";

test("a watch returns what is waiting, once", async (t) => {
  const { extension, agent } = await startScene(t);
  await extension.submit(["one", "two"]);
  assert.deepEqual(comments(await agent.call("watch_annotations")), ["one", "two"]);
  const again = await take(agent);
  assert.deepEqual([again.count, again.timeout], [0, true]);
  assert.equal((await agent.call("read_annotations")).count, 2);
});

test("reading takes nothing, and leaves out what another agent holds", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const other = await world.agent();
  const [note] = await extension.submit("one");
  assert.equal((await agent.call("read_annotations")).count, 1);
  assert.equal((await take(other)).count, 1);
  const read = await agent.call("read_annotations");
  assert.equal(read.count, 0);
  assert.match(read.hint, /taken/);
  assert.equal((await agent.call("read_annotations", { all: true })).count, 1);
  for (const tool of ["acknowledge", "resolve"]) {
    await assert.rejects(agent.call(tool, { annotationId: note.id }), /taken by test-agent/);
  }
});

test("agents that wait together never take the same note, or part of a submission", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const agents = [agent, ...(await Promise.all([world.agent(), world.agent()]))];
  const takers = new Map();
  const stop = new AbortController();
  const loops = agents.map(async (one) => {
    while (!stop.signal.aborted) {
      const taken = await one
        .call("watch_annotations", {}, { signal: stop.signal })
        .catch(() => null);
      for (const comment of taken ? comments(taken) : []) {
        takers.set(comment, [...(takers.get(comment) ?? []), one.pid]);
      }
    }
  });
  await untilWatching(extension, 3);
  for (let round = 0; round < 30; round++) await extension.submit([`${round}a`, `${round}b`]);
  await until(() => takers.size === 60);
  stop.abort();
  await Promise.all(loops);
  for (let round = 0; round < 30; round++) {
    assert.equal(takers.get(`${round}a`).length, 1);
    assert.deepEqual(takers.get(`${round}a`), takers.get(`${round}b`));
  }
});

test("of two agents that acknowledge one note at once, one gets it", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const other = await world.agent();
  for (const { id } of await extension.submit(Array(10).fill("race"))) {
    const tries = [agent, other].map((one) => one.call("acknowledge", { annotationId: id }));
    const outcomes = (await Promise.allSettled(tries)).map(({ status }) => status);
    assert.deepEqual(outcomes.toSorted(), ["fulfilled", "rejected"]);
  }
});

test("a submission too large for one result stays with the agent that began it", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const sent = Array.from({ length: 120 }, (_, index) => String(index));
  await extension.submit(sent);
  let page = await take(agent);
  assert.equal((await take(await world.agent())).count, 0);
  const read = comments(page);
  while (page.more) read.push(...comments((page = await take(agent))));
  assert.deepEqual(read, sent);
});

test("live notes are gathered for the batch window, which a Submit ends", async (t) => {
  const { extension, agent } = await startScene(t);
  const watch = agent.call("watch_annotations", { batchWindowSeconds: 600 });
  await untilWatching(extension);
  await extension.submit("one", { live: true });
  await extension.submit("two", { live: true });
  await extension.submit("three");
  assert.deepEqual(comments(await watch), ["one", "two", "three"]);

  await extension.submit("four", { live: true });
  assert.deepEqual(comments(await agent.call("watch_annotations", { batchWindowSeconds: 0.05 })), [
    "four",
  ]);
  await extension.submit("five", { live: true });
  assert.deepEqual(comments(await take(agent, { batchWindowSeconds: 600 })), ["five"]);
});

test("a watch sends progress, and once cancelled it swallows nothing", async (t) => {
  const { extension, agent } = await startScene(t);
  const cancel = new AbortController();
  const request = { signal: cancel.signal, onprogress: () => cancel.abort() };
  await assert.rejects(agent.call("watch_annotations", {}, request));
  await agent.call("list_sessions");
  await extension.submit("After the cancel");
  assert.deepEqual(comments(await agent.call("watch_annotations")), ["After the cancel"]);
});

test("a cancellation that crosses the result gives the note back", async (t) => {
  const { world, extension, agent } = await startScene(t);
  await extension.submit("Crossed");
  assert.equal((await cancelLastCall(agent, () => take(agent))).count, 1);
  assert.deepEqual(comments(await (await world.agent()).call("watch_annotations")), ["Crossed"]);
  assert.equal((await agent.call("clear_annotations")).cleared, 0);
});

test("a note whose agent is killed goes back to pending, and wakes another", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Orphan");
  await agent.call("acknowledge", { annotationId: note.id });
  await untilPin(extension, note, ({ status, holder }) => status === "acknowledged" && holder);
  const watch = (await world.agent()).call("watch_annotations");
  await untilWatching(extension);
  process.kill(agent.pid, "SIGKILL");
  const [taken] = (await watch).annotations;
  assert.deepEqual([taken.comment, taken.status], ["Orphan", "pending"]);
});

test("with no browser running, a dead agent's note is still freed", async (t) => {
  const { world, extension, agent } = await startScene(t);
  await extension.submit("Orphan");
  await extension.close();
  await take(agent);
  const onprogress = () => process.kill(agent.pid, "SIGKILL");
  const input = { timeoutSeconds: 600 };
  const watch = (await world.agent()).call("watch_annotations", input, { onprogress });
  assert.deepEqual(comments(await watch), ["Orphan"]);
});

test("a watch ends with the server's input, and takes nothing after it", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const server = world.spawn(["server", "--project", "/"]);
  const say = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "leaver", version: "1" };
  say({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
  });
  say({ method: "notifications/initialized" });
  say({ id: 2, method: "tools/call", params: { name: "watch_annotations" } });
  let said = "";
  server.stdout.on("data", (more) => (said += more));
  await untilWatching(extension);
  server.stdin.end();
  assert.deepEqual(await once(server, "close"), [0, null]);
  assert.match(said, /input ended. Nothing was taken/);
  await extension.submit("For the living");
  assert.deepEqual(comments(await take(agent)), ["For the living"]);
});

test("a watch can keep to one session, and hears from any browser", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const second = await startExtension(world);
  await extension.submit(draft("first"), { url: "https://shop.test/cart" });
  const [{ sessionId }] = (await take(agent)).annotations;
  const watch = agent.call("watch_annotations", { sessionId });
  await second.submit("elsewhere");
  await second.submit("second", { url: "https://shop.test/cart" });
  assert.deepEqual(comments(await watch), ["second"]);
});
