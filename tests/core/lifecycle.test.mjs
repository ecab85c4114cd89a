import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE, picture, startExtension } from "./extension.mjs";
import { comments, startScene, take, untilPin } from "./scene.mjs";

test("question, answer, resolve, reopen and accept each reach the other side", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const other = await world.agent({ name: "other" });
  const secondBrowser = await startExtension(world);
  await secondBrowser.call("site", { url: PAGE });
  const pins = (state) =>
    Promise.all([extension, secondBrowser].map((one) => untilPin(one, note, state)));
  const [note] = await extension.submit("Make it pop");
  const annotationId = note.id;

  await agent.call("read_annotations");
  await pins(({ seen, holder }) => seen && !holder);
  await agent.call("acknowledge", { annotationId });
  await pins(({ status, holder }) => status === "acknowledged" && holder.name === "test-agent");
  await agent.call("reply", { annotationId, message: "Which colour?" });
  await pins(({ thread }) => thread[0]?.text === "Which colour?");
  assert.deepEqual(extension.heard.at(-1).counts, { open: 1, questions: 1, toCheck: 0 });
  assert.equal((await take(agent)).count, 0);

  await extension.act(note, "answer", { text: "Green" });
  assert.equal((await take(other)).count, 0);
  const [answered] = (await take(agent)).annotations;
  assert.deepEqual(
    [answered.change, answered.thread.at(-1)],
    ["answered", { role: "person", text: "Green" }],
  );

  await agent.call("resolve", { annotationId, summary: "It is green" });
  await pins(({ status, thread }) => status === "resolved" && thread.at(-1).text === "It is green");
  await extension.act(note, "reopen", { text: "Darker" });
  assert.equal((await take(other)).count, 0);
  const [reopened] = (await take(agent)).annotations;
  assert.deepEqual([reopened.change, reopened.status], ["reopened", "pending"]);

  await agent.call("resolve", { annotationId });
  await extension.act(note, "accept");
  await pins(({ status }) => status === "accepted");
  await assert.rejects(agent.call("resolve", { annotationId }), /accepted already/);
});

test("a reopened note whose agent is gone goes to the next", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Again");
  await agent.call("resolve", { annotationId: note.id });
  await agent.close();
  await extension.act(note, "reopen", { text: "" });
  assert.deepEqual(comments(await take(await world.agent())), ["Again"]);
});

test("an edit and a deletion reach the agent that has the note", async (t) => {
  const { extension, agent } = await startScene(t);
  const shot = picture();
  const [note] = await extension.submit("Red", { screenshot: shot.id, pictures: [shot] });
  const { screenshotPath } = await take(agent);
  await extension.act(note, "edit", {
    draft: { ...note, number: 99, comment: "Blue" },
    pictures: [],
  });
  const [edited] = (await take(agent)).annotations;
  assert.deepEqual([edited.change, edited.comment, edited.number], ["edited", "Blue", note.number]);

  const watch = agent.call("watch_annotations");
  await extension.act(note, "delete");
  assert.deepEqual((await watch).deleted, [{ id: note.id, number: note.number }]);
  assert.equal((await take(agent)).deleted, undefined);
  assert.equal(existsSync(screenshotPath), false);
  await extension.hears(({ removed }) => removed?.includes(note.id));
});

test("changes made during the fix are all shown before the note can be closed", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note, untouched] = await extension.submit(["Red", "Round"]);
  const annotationId = [untouched.id, note.id];
  await take(agent);
  await extension.act(note, "edit", { draft: { ...note, comment: "No, blue" }, pictures: [] });
  for (const text of ["Navy", "And bold"]) await extension.act(note, "answer", { text });
  // Neither another's reading nor the agent's own acknowledgement shows it the change.
  await world.run(["show", note.id]);
  await agent.call("acknowledge", { annotationId });
  await assert.rejects(
    agent.call("resolve", { annotationId }),
    /changed.*No, blue.*Navy.*And bold/,
  );
  assert.equal((await agent.call("list_sessions")).sessions[0].open, 2);
  const { annotations } = await agent.call("resolve", { annotationId });
  assert.equal(annotations[1].status, "resolved");
});

test("an agent that only read a note is also told of an edit that another has read", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Red");
  await agent.call("read_annotations");
  await extension.act(note, "edit", { draft: { ...note, comment: "No, blue" }, pictures: [] });
  await world.run(["list"]);
  await agent.call("acknowledge", { annotationId: note.id });
  assert.deepEqual(comments(await take(agent)), ["No, blue"]);
});

test("clear resolves only what this agent was shown, as it was shown", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const other = await world.agent();
  const [, edited, asked, theirs] = await extension.submit(["shown", "edited", "asked", "theirs"]);
  await agent.call("read_annotations");
  await extension.submit("unseen");
  await extension.act(edited, "edit", {
    draft: { ...edited, comment: "edited since" },
    pictures: [],
  });
  await agent.call("reply", { annotationId: asked.id, message: "Why?" });
  await other.call("acknowledge", { annotationId: theirs.id });

  assert.equal((await other.call("clear_annotations")).cleared, 0);
  assert.deepEqual(await agent.call("clear_annotations"), { ok: true, cleared: 1, kept: 3 });
  assert.deepEqual(comments(await agent.call("read_annotations", { status: "resolved" })), [
    "shown",
  ]);
});

test("a list of ids is applied whole, or not at all", async (t) => {
  const { extension, agent } = await startScene(t);
  const ids = (await extension.submit(["one", "two"])).map(({ id }) => id);
  await assert.rejects(agent.call("resolve", { annotationId: [...ids, "nope"] }), /no note nope/);
  assert.equal((await agent.call("read_annotations")).count, 2);
  const { annotations } = await agent.call("dismiss", {
    annotationId: [...ids, ids[0]],
    reason: "No",
  });
  assert.deepEqual(
    annotations.map(({ status }) => status),
    ["dismissed", "dismissed"],
  );
});

test("closed notes and events expire when the settings say, and others never", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const paths = {};
  for (const comment of ["open", "resolved", "accepted", "dismissed"]) {
    const shot = picture();
    const [note] = await extension.submit(comment, { screenshot: shot.id, pictures: [shot] });
    paths[comment] = (await take(agent)).screenshotPath;
    if (comment === "resolved") await agent.call("resolve", { annotationId: note.id });
    if (comment === "dismissed")
      await agent.call("dismiss", { annotationId: note.id, reason: "No" });
    if (comment === "accepted") await extension.act(note, "accept");
  }
  await extension.close();
  const [{ id: sessionId }] = (await agent.call("list_sessions")).sessions;
  const left = async (settings) => {
    writeFileSync(join(world.home, "settings.toml"), `[retention]\n${settings}`);
    const events = (await world.run(["events"])).stdout.length > 0;
    const notes = comments(await agent.call("get_session", { sessionId }));
    return {
      notes,
      pictures: Object.keys(paths).filter((name) => existsSync(paths[name])),
      events,
    };
  };

  const all = Object.keys(paths);
  assert.deepEqual(await left(""), { notes: all, pictures: all, events: true });
  const lasting = ["open", "resolved"];
  assert.deepEqual(await left("closed_days = 0"), {
    notes: lasting,
    pictures: lasting,
    events: true,
  });
  assert.deepEqual(await left("resolved_picture_days = 0\nevent_days = 0"), {
    notes: lasting,
    pictures: ["open"],
    events: false,
  });
});

test("a wrong setting is named, and keeps no note from its agent", async (t) => {
  const { world, extension, agent } = await startScene(t);
  writeFileSync(join(world.home, "settings.toml"), "[retention]\nclosed_day = 3");
  await extension.submit("Still arrives");
  const { code, stderr } = await world.run(["list"]);
  assert.equal(code, 1);
  assert.match(stderr, /settings.toml[^]*closed_day/);
  const read = await agent.call("read_annotations");
  assert.deepEqual(comments(read), ["Still arrives"]);
  assert.match(read.warning, /closed_day/);
});
