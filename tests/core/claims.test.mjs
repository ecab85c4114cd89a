import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { PAGE } from "./extension.mjs";
import { comments, startClock, startScene, take, untilPin, untilWatching } from "./scene.mjs";

const named = ({ id, number }) => ({ id, number });
const idOf = async (extension, name) =>
  (await until(() => extension.agents().find((agent) => agent.name === name))).id;

/** What a new agent can take, `minutes` from now. */
async function takenAfter(world, minutes) {
  const args = ["watch", "--timeout", "0", "--json", "--agent", `after ${minutes}`];
  const { stdout } = await world.run(args, {
    through: ["faketime", "-f", `${minutes < 0 ? "" : "+"}${minutes}m`],
  });
  return comments(JSON.parse(stdout));
}

test("a claim ends after ten minutes unless it is acknowledged, and a command's after an hour", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [, working] = await extension.submit(["idle", "working"]);
  await take(agent);
  await agent.call("acknowledge", { annotationId: working.id });
  const [byCommand] = await extension.submit("command");
  await world.run(["acknowledge", byCommand.id]);

  assert.deepEqual(await takenAfter(world, 9), []);
  assert.deepEqual(await takenAfter(world, 11), ["idle"]);
  assert.deepEqual(await takenAfter(world, 61), ["idle", "command"]);
});

test("any activity of the holder keeps all its claims", async (t) => {
  const { world, extension } = await startScene(t);
  const [first] = await extension.submit(["one", "two"]);
  await extension.close();
  const clock = startClock(world);
  const agent = await world.agent({ env: clock.env });
  await take(agent);
  let minutes = 0;
  for (const call of [
    ["resolve", { annotationId: first.id }],
    ["list_sessions"],
    ["read_annotations", { status: "dismissed" }],
    ["watch_annotations", { timeoutSeconds: 0 }],
  ]) {
    clock.set((minutes += 8));
    await agent.call(...call);
    assert.deepEqual(await takenAfter(world, minutes + 7), [], call[0]);
  }
  assert.deepEqual(await takenAfter(world, minutes + 11), ["two"]);
});

test("removing the run directory frees no claim, and the holder's exit still does", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Mine");
  await agent.call("acknowledge", { annotationId: note.id });
  rmSync(join(world.home, "run"), { recursive: true, maxRetries: 10 });
  const other = await world.agent();
  assert.equal((await take(other)).count, 0);
  process.kill(agent.pid, "SIGKILL");
  await until(async () => (await take(other)).count === 1);
});

test("a watch with nothing new names the notes that this agent has yet to finish", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [done, asked, ...rest] = await extension.submit(["done", "asked", "one", "two"]);
  await take(agent);
  await agent.call("acknowledge", { annotationId: [done.id, asked.id, rest[0].id] });
  await agent.call("resolve", { annotationId: done.id });
  await agent.call("reply", { annotationId: asked.id, message: "Which?" });
  const { timeout, unfinished, hint } = await take(agent);
  assert.deepEqual([timeout, unfinished], [true, rest.map(named)]);
  assert.match(hint, /still have to finish/);
  assert.equal((await take(await world.agent({ name: "other" }))).unfinished, undefined);

  let warned = "";
  const watch = world.spawn(["watch", "--as", await idOf(extension, "test-agent")]);
  watch.stderr.on("data", (more) => (warned += more));
  await until(() => rest.every(({ id }) => warned.includes(id)));
});

test("the person takes a note back, for the agent that they chose", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [chosen, other] = [await world.agent({ name: "chosen" }), await world.agent()];
  const [note, second] = await extension.submit(["Stuck", "Also stuck"]);
  await agent.call("acknowledge", { annotationId: [note.id, second.id] });
  await extension.route(PAGE, null, await idOf(extension, "chosen"));
  await extension.act(note, "release");
  await untilPin(
    extension,
    note,
    ({ status, holder }) => status === "pending" && holder?.name === "chosen",
  );
  assert.equal((await take(other)).count, 0);
  assert.deepEqual(comments(await take(chosen)), ["Stuck"]);
  assert.deepEqual((await take(agent)).takenBack, [named(note)]);
  await assert.rejects(agent.call("resolve", { annotationId: note.id }), /taken by chosen/);

  assert.match((await world.run(["release", second.id])).stdout, /pending/);
  assert.deepEqual(comments(await take(other)), ["Also stuck"]);
});

test("a note that was taken back stays away from that agent, until the person changes it", async (t) => {
  const { extension, agent } = await startScene(t);
  const [note] = await extension.submit("Stop");
  await take(agent);
  const watch = agent.call("watch_annotations");
  await untilWatching(extension);
  await extension.act(note, "release");
  const { count, takenBack } = await watch;
  assert.deepEqual([count, takenBack], [0, [named(note)]]);
  assert.equal((await take(agent)).count, 0);
  assert.equal((await agent.call("read_annotations")).count, 0);
  assert.equal((await agent.call("clear_annotations")).keptNotes[0].reason, "takenBack");
  await assert.rejects(agent.call("resolve", { annotationId: note.id }), /taken back/);
  await extension.act(note, "answer", { text: "Go on" });
  assert.deepEqual(comments(await take(agent)), ["Stop"]);
});

test("a server's work keeps the claims of the command that it waits through", async (t) => {
  const { world, extension } = await startScene(t);
  const [first] = await extension.submit(["one", "two"]);
  await extension.close();
  await world.run(["watch"]);
  const clock = startClock(world);
  clock.set(8);
  await (await world.agent({ env: clock.env })).call("resolve", { annotationId: first.id });
  assert.deepEqual(await takenAfter(world, 15), []);
});

test("a reply from a shell leaves a resolved note with the server that fixed it", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Green");
  await agent.call("resolve", { annotationId: note.id });
  await world.run(["reply", note.id, "Deployed"]);
  await extension.act(note, "reopen", { text: "Darker" });
  assert.deepEqual(comments(await take(agent)), ["Green"]);
});

test("a background watch ends with its server, and takes nothing for it", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const watch = world.run(["watch", "--as", await idOf(extension, "test-agent")]);
  await untilWatching(extension);
  await agent.close();
  const restarted = await world.agent();
  await extension.submit("Once");
  const { code, stdout, stderr } = await watch;
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /No server \w+ is running, so nothing was taken/);
  assert.deepEqual(comments(await take(restarted)), ["Once"]);
});

test("setting the clock back stalls neither a timeout, nor live notes, nor a claim", async (t) => {
  const { world, extension } = await startScene(t);
  const clock = startClock(world);
  const agent = await world.agent({ env: clock.env });
  const watch = agent.call("watch_annotations", { timeoutSeconds: 2 });
  await extension.hears(({ agents }) => agents?.some(({ watching }) => watching));
  clock.set(-600);
  // Any change makes the watch look at the time again.
  await extension.route(PAGE);
  assert.equal((await watch).timeout, true);

  await extension.submit("Live", { live: true });
  await extension.close();
  const input = { timeoutSeconds: 600, batchWindowSeconds: 0.05 };
  assert.deepEqual(comments(await agent.call("watch_annotations", input)), ["Live"]);

  clock.set(0);
  await agent.call("list_sessions");
  assert.deepEqual(await takenAfter(world, -600), []);
  assert.deepEqual(await takenAfter(world, -589), ["Live"]);
});
