import assert from "node:assert/strict";
import { cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { draft, PAGE, picture, startExtension, submission } from "../core/extension.mjs";
import { startWaiting, untilActivity, WAKE_CODE } from "../core/hooks.mjs";
import { comments, startDevServer, take, untilPin } from "../core/scene.mjs";
import { until } from "../support/index.mjs";
import { HOST, startDevbox, untilAgents, untilRoute } from "./devbox.mjs";

const watch = (agent) => agent.call("watch_annotations", {});
const texts = ({ thread }) => thread.map(({ text }) => text);
const stored = async (world) => JSON.parse((await world.run(["export", "--all"])).stdout).notes;

/** A remote agent in `shop`, and a host that sees it. */
async function start(t, { routed = true } = {}) {
  const devbox = await startDevbox(t);
  const shop = devbox.there.project("shop", { "index.html": '<button id="buy">Buy</button>' });
  const agent = await devbox.there.agent({ cwd: shop, name: "far" });
  const extension = await startExtension(devbox.here);
  await until(() => extension.agents()[0].name === "far");
  if (routed) await extension.route(PAGE, devbox.name(shop));
  return { ...devbox, shop, agent, extension };
}

test("Submit wakes an idle agent there, and the toolbar here follows it", async (t) => {
  const { there, extension } = await start(t);
  const { ended } = await startWaiting(there, extension);
  assert.equal(
    (await extension.call("routing", { url: PAGE })).recipient,
    extension.agents()[0].id,
  );
  const [note] = await extension.submit("Make it green");
  assert.equal((await ended).code, WAKE_CODE);
  await untilActivity(extension, ({ wokenFor }) => wokenFor[0] === note.id);
});

test("a whole conversation crosses the link", async (t) => {
  const { there, agent, extension } = await start(t);
  const [note] = await extension.submit("Make it green");
  const annotationId = note.id;
  assert.equal((await watch(agent)).annotations[0].sourceCandidates[0].file, "index.html");
  await agent.call("acknowledge", { annotationId });
  await agent.call("reply", { annotationId, message: "Which green?" });
  const pin = await untilPin(extension, note, ({ thread }) => thread.length === 1);
  assert.deepEqual([pin.status, pin.holder.id], ["acknowledged", extension.agents()[0].id]);
  const { candidates } = await extension.call("place", { url: PAGE, ...note.marks[0] });
  assert.equal(candidates[0].file, "index.html");

  await extension.act(note, "answer", { text: "The brand's" });
  assert.equal((await watch(agent)).annotations[0].change, "answered");
  const reference = picture();
  const edited = { ...note, comment: "Like this", references: [reference.id] };
  await extension.act(note, "edit", { draft: edited, pictures: [reference] });
  const [{ comment, referencePaths }] = (await watch(agent)).annotations;
  assert.deepEqual(
    [comment, readFileSync(referencePaths[0], "base64")],
    ["Like this", reference.base64],
  );

  await agent.call("resolve", { annotationId, summary: "Done" });
  const resolved = await untilPin(extension, note, ({ status }) => status === "resolved");
  assert.deepEqual(texts(resolved), ["Which green?", "The brand's", "Done"]);
  await extension.act(note, "accept");
  await until(async () => (await stored(there))[0].status === "accepted");
  await extension.act(note, "delete");
  await until(async () => (await stored(there)).length === 0);
});

test("local and remote agents each get their own notes, and only those", async (t) => {
  const { here, there, agent, extension } = await start(t);
  const near = await here.agent();
  const [far] = await extension.submit("For the devbox");
  await extension.submit("For this machine", { url: "https://blog.test/" });
  assert.deepEqual(comments(await take(near)), ["For this machine"]);
  await assert.rejects(near.call("acknowledge", { annotationId: far.id }), /another machine/);
  await near.call("read_annotations", { all: true });
  assert.equal((await near.call("clear_annotations")).cleared, 1);
  assert.deepEqual(comments(await watch(agent)), ["For the devbox"]);
  assert.equal((await stored(there)).length, 1);
});

test("a note goes to the remote agent that the person chose", async (t) => {
  const { there, shop, name, agent, extension } = await start(t);
  const chosen = await there.agent({ cwd: shop, name: "chosen" });
  const { id } = await until(() => extension.agents().find((one) => one.name === "chosen"));
  await extension.route(PAGE, name(shop), id);
  await extension.submit("Yours");
  await until(async () => (await stored(there)).length === 1);
  assert.equal((await take(agent)).count, 0);
  assert.deepEqual(comments(await take(chosen)), ["Yours"]);
});

test("a page with the machine's name goes to the project that serves its port there", async (t) => {
  const { there, name, extension } = await start(t, { routed: false });
  const blog = there.project("blog");
  const url = `http://${HOST}:${(await startDevServer(there, blog)).port}/`;
  extension.openTabs([url]);
  assert.equal((await untilRoute(extension, url, name(blog))).reason, "port");
});

test("a note on a forwarded port waits, and reaches the remote agent when one starts", async (t) => {
  const devbox = await startDevbox(t);
  const { here, there } = devbox;
  const shop = there.project("shop");
  const url = await devbox.forward((await startDevServer(there, shop)).port);
  const extension = await startExtension(here);
  const near = await here.agent({ cwd: here.project("blog") });
  await extension.submit("Read here first", { url });
  await near.call("read_annotations");
  await extension.submit("Waiting", { url });
  await extension.submit("On another site");

  assert.deepEqual(comments(await watch(await there.agent({ cwd: shop }))), ["Waiting"]);
  assert.equal((await untilRoute(extension, url, devbox.name(shop))).reason, "agent");
  assert.deepEqual(comments(await take(near)), ["Read here first", "On another site"]);
  assert.equal((await stored(there)).length, 1);
});

test("choosing another project takes back the notes that no remote agent holds", async (t) => {
  const { here, there, agent, extension, cut, mend } = await start(t);
  const [held] = await extension.submit("Taken meanwhile");
  await extension.submit("Still waiting");
  await until(async () => (await stored(there)).length === 2);
  cut();
  await untilAgents(extension, 0);
  await agent.call("acknowledge", { annotationId: held.id });
  const blog = here.project("blog");
  const near = await here.agent({ cwd: blog });
  await extension.route(PAGE, blog);
  assert.equal((await take(near)).count, 0, "not before the other machine has let go");

  mend();
  await extension.call("site", { url: PAGE });
  assert.deepEqual(comments(await watch(near)), ["Still waiting"]);
  assert.deepEqual(comments(await agent.call("read_annotations")), ["Taken meanwhile"]);
});

test("lost acknowledgements and a killed host lose and double nothing", async (t) => {
  const { here, there, agent, extension, cut, mend } = await start(t);
  const kill = ({ host, exited }) => host.kill("SIGKILL") && exited;
  const [note] = await extension.submit("First");
  await watch(agent);
  await agent.call("reply", { annotationId: note.id, message: "Which?" });
  await untilPin(extension, note, ({ thread }) => thread.length === 1);
  cut();
  await untilAgents(extension, 0);
  await extension.act(note, "answer", { text: "This one" });
  await extension.submit("Second");
  await kill(extension);
  const [store, unacknowledged] = [join(here.home, "store"), join(here.dir, "copy")];
  cpSync(store, unacknowledged, { recursive: true });

  mend();
  const restarted = await startExtension(here);
  await until(async () => (await stored(there)).length === 2);
  assert.deepEqual(comments(await watch(agent)), ["First", "Second"]);
  await kill(restarted);
  await agent.call("resolve", { annotationId: note.id, summary: "Done" });

  // As if it had died before hearing that they arrived. Two browser profiles then share the queue.
  rmSync(store, { recursive: true });
  renameSync(unacknowledged, store);
  await Promise.all([startExtension(here), startExtension(here)]);
  await until(async () => (await stored(here))[0].status === "resolved");
  for (const world of [here, there]) {
    assert.deepEqual((await stored(world)).map(texts), [["Which?", "This one", "Done"], []]);
  }
  assert.equal((await take(agent)).count, 0);
});

test("a note that is deleted while the link is down never reaches the other machine", async (t) => {
  const { there, agent, extension, cut, mend } = await start(t);
  cut();
  await untilAgents(extension, 0);
  const [deleted] = await extension.submit(["Deleted", "Kept"]);
  await extension.act(deleted, "answer", { text: "More" });
  await extension.act(deleted, "delete");
  mend();
  await extension.call("site", { url: PAGE });
  assert.deepEqual(comments(await watch(agent)), ["Kept"]);
  assert.doesNotMatch((await there.run(["events"])).stdout, new RegExp(deleted.id));
});

test("the person takes a note back from a remote agent, and undoes an accept there", async (t) => {
  const { here, there, agent, extension } = await start(t);
  const [stuck, done] = await extension.submit(["Stuck", "Done"]);
  await watch(agent);
  await agent.call("resolve", { annotationId: done.id });
  await untilPin(extension, done, ({ status }) => status === "resolved");
  await extension.act(done, "accept");
  await until(async () => (await stored(there))[1].status === "accepted");
  await extension.act(done, "unaccept");
  await until(async () => (await stored(there))[1].status === "resolved");

  const cwd = here.project("blog");
  await extension.route(PAGE, cwd);
  assert.equal((await extension.call("site", { url: PAGE })).notes.length, 2);
  await extension.act(stuck, "release");
  assert.deepEqual(comments(await watch(await here.agent({ cwd }))), ["Stuck"]);
  assert.deepEqual((await take(agent)).takenBack, [{ id: stuck.id, number: stuck.number }]);
});

test("a machine that has lost its store gets the open notes again", async (t) => {
  const { here, there, shop, agent, extension, cut, mend } = await start(t);
  const reference = picture();
  const notes = [draft("Open", { references: [reference.id] }), "Deleted there"];
  const [note, deleted] = await extension.submit(notes, { pictures: [reference] });
  await watch(agent);
  await there.run(["delete", deleted.id]);
  await agent.call("reply", { annotationId: note.id, message: "Which?" });
  await untilPin(extension, note, ({ thread }) => thread.length === 1);
  await until(async () => (await stored(here)).length === 1);
  cut();
  await Promise.all([agent.close(), untilAgents(extension, 0)]);
  rmSync(join(there.home, "store"), { recursive: true, maxRetries: 10 });
  await extension.act(note, "answer", { text: "This one" });

  mend();
  await extension.call("site", { url: PAGE });
  const [again, ...others] = (await watch(await there.agent({ cwd: shop }))).annotations;
  assert.deepEqual([texts(again), others], [["Which?", "This one"], []]);
  assert.equal(readFileSync(again.referencePaths[0], "base64"), reference.base64);
});

test("forgetting a machine gives its notes to the agents here", async (t) => {
  const { here, via, agent, extension } = await start(t);
  await extension.submit("Unfinished");
  await watch(agent);
  assert.equal((await here.run(["uninstall", "--via", via])).code, 0);
  await untilAgents(extension, 0);
  assert.deepEqual(comments(await watch(await here.agent())), ["Unfinished"]);
  await untilRoute(extension, PAGE, undefined);
});

test("a machine that is added again learns what the person did meanwhile", async (t) => {
  const { here, via, name, shop, agent, extension, cut, mend } = await start(t);
  const [note] = await extension.submit("Green");
  await watch(agent);
  await agent.call("reply", { annotationId: note.id, message: "Which?" });
  await untilPin(extension, note, ({ thread }) => thread.length === 1);
  cut();
  await untilAgents(extension, 0);
  await extension.act(note, "answer", { text: "The brand's" });
  await here.run(["uninstall", "--via", via]);
  await untilRoute(extension, PAGE, undefined);
  await until(async () => !(await stored(here))[0].project);
  await extension.act(note, "edit", { draft: { ...note, comment: "Dark green" }, pictures: [] });

  mend();
  await here.run(["install", "--via", via]);
  await untilAgents(extension, 1);
  await extension.route(PAGE, name(shop));
  const [again] = (await watch(agent)).annotations;
  assert.deepEqual([again.comment, texts(again)], ["Dark green", ["Which?", "The brand's"]]);
});

test("a teammate's answer, imported here, reaches the remote agent", async (t) => {
  const { here, agent, extension } = await start(t);
  const [note] = await extension.submit("Green");
  await watch(agent);
  const file = JSON.parse((await here.run(["export", "--all"])).stdout);
  file.notes[0].thread.push({ role: "person", kind: "reply", text: "And bold", at: Date.now() });
  await extension.act(note, "answer", { text: "Dark" });
  await watch(agent);
  await here.run(["import", "-"], { input: JSON.stringify(file) });
  assert.deepEqual(texts((await watch(agent)).annotations[0]), ["Dark", "And bold"]);
  await agent.call("reply", { annotationId: note.id, message: "How bold?" });
  const pin = await untilPin(extension, note, ({ thread }) => thread.length === 3);
  assert.deepEqual(texts(pin), ["Dark", "And bold", "How bold?"]);
});

test("a page that Docker serves stays with the agents here", async (t) => {
  const { here, there, shop, name, extension } = await start(t, { routed: false });
  const { url } = await startDevServer(there, shop, { title: "docker-proxy" });
  extension.openTabs([url]);
  await untilRoute(extension, url, name(shop));
  const near = await here.agent({ cwd: here.project("blog") });
  await untilRoute(extension, url, undefined);
  await extension.submit("Local", { url });
  assert.deepEqual(comments(await take(near)), ["Local"]);
});

test("an old note with no project does not follow its port to another machine", async (t) => {
  const devbox = await startDevbox(t);
  const { here, there } = devbox;
  const shop = there.project("shop");
  const url = await devbox.forward((await startDevServer(there, shop)).port);
  const input = JSON.stringify(submission("Last week's", { url }));
  await here.run(["import", "-"], { input, through: ["faketime", "last week"] });
  await (await startExtension(here)).submit("Today's", { url });
  assert.deepEqual(comments(await watch(await there.agent({ cwd: shop }))), ["Today's"]);
  assert.equal((await stored(there)).length, 1);
});
