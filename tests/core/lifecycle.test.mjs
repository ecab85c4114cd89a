import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { draft, PAGE, picture, startExtension } from "./extension.mjs";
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

for (const way of ["watch", "list"]) {
  test(`the person's own list does not count as a read by the agent that used ${way}`, async (t) => {
    const { world, extension } = await startScene(t);
    const [first, second] = await extension.submit(["Red", "Round"]);
    await world.run([way]);
    for (const note of [first, second])
      await extension.act(note, "edit", { draft: { ...note, comment: "No, blue" }, pictures: [] });
    assert.match((await world.run(["list"])).stdout, /No, blue/);
    await world.run(["show", first.id]);

    assert.match((await world.run(["resolve", first.id])).stderr, /changed.*No, blue/);
    assert.equal((await world.run(["resolve", first.id])).code, 0);
    assert.match((await world.run(["watch", "--timeout", "0"])).stdout, /edited[^]*No, blue/);
  });
}

test("a restarted server must read an edit before it closes the note", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Red");
  await take(agent);
  await agent.close();
  await extension.act(note, "edit", { draft: { ...note, comment: "No, blue" }, pictures: [] });
  await world.run(["list", "--agent", "another"]);
  const restarted = await world.agent();
  await assert.rejects(restarted.call("resolve", { annotationId: note.id }), /No, blue/);
  await restarted.call("resolve", { annotationId: note.id });
});

test("the person's unread messages are never left out, however long the thread", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Tidy up");
  const annotationId = note.id;
  for (const letter of "abc")
    await agent.call("reply", { annotationId, message: `${letter.repeat(6000)}?` });
  const answers = ["Do NOT touch the payment code", "log ".repeat(3000)];
  for (const text of answers) await extension.act(note, "answer", { text });
  await assert.rejects(agent.call("resolve", { annotationId }), /Do NOT touch/);
  const [{ thread, earlierMessages }] = (await agent.call("read_annotations")).annotations;
  assert.deepEqual(
    [earlierMessages, thread.map(({ text }) => text)],
    [2, [`${"c".repeat(6000)}?`, ...answers]],
  );

  await extension.act(note, "answer", { text: "Go" });
  const texts = async (reader) =>
    (await take(reader)).annotations[0].thread.map(({ text }) => text);
  assert.deepEqual(await texts(agent), [answers[1], "Go"]);
  await agent.close();
  assert.deepEqual((await texts(await world.agent())).slice(1), [...answers, "Go"]);
});

test("a reply is a question only if it asks something, also on a closed note", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [note] = await extension.submit("Green");
  const annotationId = note.id;
  const reply = async (input) => {
    const [{ awaitsAnswer }] = (await agent.call("reply", { annotationId, ...input })).annotations;
    const { questions, toCheck } = JSON.parse((await world.run(["status", "--json"])).stdout);
    return [awaitsAnswer, questions, toCheck];
  };
  assert.deepEqual(await reply({ message: "On it" }), [false, 0, 0]);
  assert.deepEqual(await reply({ message: "Why red? Unclear.", question: false }), [false, 0, 0]);
  assert.deepEqual(await reply({ message: "Tell me the shade.", question: true }), [true, 1, 0]);
  assert.deepEqual(await reply({ message: "Meanwhile I start" }), [true, 1, 0]);
  await agent.call("resolve", { annotationId });
  assert.deepEqual(await reply({ message: "Deployed" }), [false, 0, 1]);
  assert.deepEqual(await reply({ message: "The footer too?" }), [true, 1, 0]);
  await extension.act(note, "answer", { text: "Yes" });
  assert.equal((await take(agent)).annotations[0].change, "reopened");
});

test("a reply to an accepted note is refused, and an accept can be undone", async (t) => {
  const { extension, agent } = await startScene(t);
  const [note] = await extension.submit("Green");
  const message = { annotationId: note.id, message: "The footer too?" };
  await agent.call("dismiss", { annotationId: note.id, reason: "By design" });
  await extension.act(note, "accept");
  await assert.rejects(agent.call("reply", message), /accepted already.*own conversation/);
  await extension.act(note, "unaccept");
  await untilPin(extension, note, ({ status }) => status === "dismissed");
  await agent.call("reply", message);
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

test("accepted notes and events expire when the settings say, and others never", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const [paths, references] = [{}, {}];
  for (const comment of ["open", "resolved", "accepted", "dismissed"]) {
    const pictures = [picture(), picture()];
    const sent = draft(comment, { references: [pictures[1].id] });
    const [note] = await extension.submit(sent, { screenshot: pictures[0].id, pictures });
    const [{ screenshotPath, referencePaths }] = (await take(agent)).annotations;
    [paths[comment], references[comment]] = [screenshotPath, referencePaths[0]];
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
      references: Object.keys(paths).filter((name) => existsSync(references[name])),
      events,
    };
  };

  const all = Object.keys(paths);
  assert.deepEqual(await left(""), { notes: all, pictures: all, references: all, events: true });
  const lasting = ["open", "resolved", "dismissed"];
  assert.deepEqual(await left("closed_days = 0"), {
    notes: lasting,
    pictures: lasting,
    references: lasting,
    events: true,
  });
  assert.deepEqual(await left("resolved_picture_days = 0\nevent_days = 0"), {
    notes: lasting,
    pictures: ["open", "dismissed"],
    references: lasting,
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
