import assert from "node:assert/strict";
import { test } from "node:test";
import { PAGE } from "./extension.mjs";
import { cancelLastCall, comments, startClock, startScene, take } from "./scene.mjs";

const named = ({ id, number }) => ({ id, number });
const reasons = ({ keptNotes }) => keptNotes.map(({ reason }) => reason);

test("clear resolves only what this agent was shown, as it was shown, and lists both", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const other = await world.agent();
  const sent = await extension.submit(["shown", "edited", "asked", "theirs"]);
  const [shown, edited, asked, theirs] = sent;
  await agent.call("read_annotations");
  await extension.submit("unseen");
  await extension.act(edited, "edit", {
    draft: { ...edited, comment: "edited since" },
    pictures: [],
  });
  await agent.call("reply", { annotationId: asked.id, message: "Why?" });
  await other.call("acknowledge", { annotationId: theirs.id });

  assert.equal((await other.call("clear_annotations")).cleared, 0);
  assert.deepEqual(await agent.call("clear_annotations"), {
    ok: true,
    cleared: 1,
    kept: 3,
    clearedNotes: [named(shown)],
    keptNotes: [
      { ...named(edited), reason: "changed" },
      { ...named(asked), reason: "awaitsAnswer" },
      { ...named(theirs), reason: "otherAgent" },
    ],
  });
  assert.deepEqual(comments(await agent.call("read_annotations", { status: "resolved" })), [
    "shown",
  ]);
});

test("read, acknowledge, fix and clear closes every page that was read", async (t) => {
  const { extension, agent } = await startScene(t);
  const [first, second] = await extension.submit(["one", "two", "three", "not asked for"]);
  const { nextCursor: cursor } = await agent.call("read_annotations", { limit: 2 });
  await agent.call("read_annotations", { limit: 1, cursor });
  await agent.call("acknowledge", { annotationId: first.id });
  await agent.call("reply", { annotationId: second.id, message: "On it" });
  assert.equal((await agent.call("clear_annotations")).cleared, 3);
  assert.deepEqual(comments(await take(agent)), ["not asked for"]);
});

test("clear closes a submission that took several watches", async (t) => {
  const { extension, agent } = await startScene(t);
  await extension.submit(Array(120).fill("many"));
  while ((await take(agent)).more);
  assert.equal((await agent.call("clear_annotations")).cleared, 120);
});

test("clear never closes another project's note, however it was read", async (t) => {
  const { world, extension } = await startScene(t);
  await extension.route(PAGE, world.project("theirs"));
  await extension.submit("theirs");
  await extension.submit("mine", { url: "https://docs.test/" });
  const agent = await world.agent({ cwd: world.project("mine") });
  const [{ sessionId }] = (await agent.call("read_annotations", { all: true })).annotations;
  const first = await agent.call("clear_annotations");
  assert.deepEqual([first.cleared, reasons(first)], [1, ["otherProject"]]);
  await agent.call("get_session", { sessionId });
  assert.equal((await agent.call("clear_annotations")).cleared, 0);
});

test("nor does an agent with no project close what it read only with `all`", async (t) => {
  const { world, extension, agent } = await startScene(t);
  await extension.route(PAGE, world.project("theirs"));
  await extension.submit("theirs");
  await agent.call("read_annotations", { all: true });
  assert.deepEqual(reasons(await agent.call("clear_annotations")), ["otherProject"]);
});

for (const tool of ["read_annotations", "get_session"]) {
  test(`clear leaves the notes of a cancelled ${tool} open`, async (t) => {
    const { extension, agent } = await startScene(t);
    await extension.submit("Never arrived");
    const [{ id: sessionId }] = (await agent.call("list_sessions")).sessions;
    await cancelLastCall(agent, () => agent.call(tool, { sessionId }));
    assert.equal((await agent.call("clear_annotations")).cleared, 0);
  });
}

test("clear leaves open the acknowledged notes of an agent that resolves by id", async (t) => {
  const { extension, agent } = await startScene(t);
  const annotationId = (await extension.submit(["done", "not yet"])).map(({ id }) => id);
  await take(agent);
  await agent.call("acknowledge", { annotationId });
  await agent.call("resolve", { annotationId: annotationId[0] });
  assert.deepEqual(reasons(await agent.call("clear_annotations")), ["resolveById"]);
  await agent.call("read_annotations");
  assert.equal((await agent.call("clear_annotations")).cleared, 1);
});

test("clear leaves open what was shown before the latest watch, or an hour ago", async (t) => {
  const { world, extension } = await startScene(t);
  const clock = startClock(world);
  const agent = await world.agent({ env: clock.env });
  const [earlier] = await extension.submit("earlier");
  await take(agent);
  await agent.call("acknowledge", { annotationId: earlier.id });
  const [later] = await extension.submit("later");
  await take(agent);
  const cleared = await agent.call("clear_annotations");
  assert.deepEqual([cleared.clearedNotes, reasons(cleared)], [[named(later)], ["resolveById"]]);

  await agent.call("read_annotations");
  clock.set(61);
  assert.deepEqual(reasons(await agent.call("clear_annotations")), ["resolveById"]);
});
