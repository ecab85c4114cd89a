import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE, startExtension, submission } from "../core/extension.mjs";
import { comments } from "../core/scene.mjs";
import { noteOn, SAVE, SHOP, startProject } from "../source/project.mjs";
import { startWorld, until } from "../support/index.mjs";
import { configure, settled, startReceiver, statuses, table, webhookChecks } from "./receiver.mjs";

const types = ({ requests }) => requests.map((request) => request.verified().type);
const distinct = (requests, field) => new Set(requests.map((request) => request[field])).size;

test("a submit, an answer and a reopening each reach each destination once, signed", async (t) => {
  const world = await startWorld(t);
  const [all, some] = [await startReceiver(world), await startReceiver(world)];
  configure(world, table(all), table(some, { events: ["reopened"] }));
  const [extension, agent] = await Promise.all([startExtension(world), world.agent()]);
  const shop = world.project("shop", { "index.html": '<button id="buy" class="primary">Buy' });
  await extension.route(PAGE, shop);

  const sent = submission(["Grün, bitte 💚", "Larger"]);
  const [note, other] = sent.notes;
  await extension.call("submit", { submission: sent });
  await extension.call("submit", { submission: sent });
  await all.gets(1);
  await agent.call("reply", { annotationId: note.id, message: "Which green?" });
  await extension.act(note, "answer", { text: "The brand's" });
  await all.gets(2);
  await agent.call("dismiss", { annotationId: other.id, reason: "No room" });
  await extension.act(note, "accept");
  await extension.act(other, "reopen", { text: "Make room" });
  await Promise.all([all.gets(3), some.gets(1)]);
  await settled(extension);

  const expected = ["annotation.submitted", "annotation.answered", "annotation.reopened"];
  assert.deepEqual([types(all), types(some)], [expected, ["annotation.reopened"]]);
  const [submitted, answered] = all.requests.map((request) => request.verified().data);
  assert.deepEqual(comments(submitted), ["Grün, bitte 💚", "Larger"]);
  assert.deepEqual([submitted.url, submitted.project], [PAGE, shop]);
  assert.equal(submitted.annotations[0].sourceCandidates[0].file, "index.html");
  assert.deepEqual(answered.annotations[0].thread.at(-1), { role: "person", text: "The brand's" });
});

test("a webhook names the source, and has none of its code", async (t) => {
  const { world, extension, elementOf } = await startProject(t, SHOP);
  const receiver = await startReceiver(world);
  configure(world, table(receiver));
  await extension.submit(noteOn(elementOf(...SAVE)));
  const [request] = await receiver.gets(1);
  const { line, code, props } = request.verified().data.annotations[0].source;
  assert.deepEqual([line, code, props], [5, undefined, undefined]);
});

test("with many hosts and servers running, each attempt is made by one", async (t) => {
  const world = await startWorld(t);
  const failed = new Set();
  const receiver = await startReceiver(world, (response, _, { id }) => {
    response.writeHead(failed.has(id) ? 200 : 503).end();
    failed.add(id);
  });
  configure(world, table(receiver));
  await Promise.all([world.agent(), world.agent(), world.agent()]);
  const hosts = await Promise.all([startExtension(world), startExtension(world)]);
  await Promise.all(Array.from({ length: 20 }, (_, n) => hosts[n % 2].submit(`Note ${n}`)));
  const requests = await receiver.gets(40);
  await settled(hosts[0]);
  assert.deepEqual([requests.length, distinct(requests, "id")], [40, 20]);
});

test("only a network failure, a timeout, 429 and 5xx are retried, with one body and id", async (t) => {
  const world = await startWorld(t);
  const cases = [
    { answer: statuses(429, 500, 204), attempts: 3, ok: true },
    { answer: statuses(503), attempts: 4, settings: { retries: 3 } },
    { answer: statuses(503), attempts: 1, settings: { retries: 0 } },
    { answer: statuses(404), attempts: 1 },
    { answer: statuses(408), attempts: 1 },
    { answer: statuses(307), attempts: 1 },
    { answer: (response) => response.destroy(), attempts: 4, settings: { retries: 3 } },
    { answer: () => {}, attempts: 2, settings: { retries: 1, timeout_seconds: 2 } },
  ];
  const receivers = await Promise.all(cases.map(({ answer }) => startReceiver(world, answer)));
  configure(world, ...receivers.map((receiver, n) => table(receiver, cases[n].settings)));
  const extension = await startExtension(world);
  await extension.submit("Larger");
  await Promise.all(receivers.map((receiver) => receiver.gets(1)));

  const lines = await settled(extension);
  for (const [n, { attempts, ok = false }] of cases.entries()) {
    const { requests } = receivers[n];
    assert.deepEqual([requests.length, lines[n].ok], [attempts, ok], `case ${n}`);
    assert.deepEqual([distinct(requests, "id"), distinct(requests, "body")], [1, 1]);
    requests.forEach((request) => request.verified());
    assert.ok(!lines[n].finding.includes("private-token"));
  }
  assert.match(lines[3].finding, /answered 404 Not Found/);
});

test("a retry waits for Retry-After, even past the cap", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world, (response, count) =>
    response.writeHead(count === 1 ? 429 : 200, { "retry-after": "2" }).end(),
  );
  configure(world, table(receiver, { max_backoff_seconds: 0.1 }));
  await (await startExtension(world)).submit("Larger");
  const [first, second] = await receiver.gets(2);
  assert.ok(second.at - first.at >= 2000, "load can only lengthen the wait");
});

test("a receiver that hangs holds up neither submits nor other destinations", async (t) => {
  const world = await startWorld(t);
  const [hanging, quick] = [await startReceiver(world, () => {}), await startReceiver(world)];
  configure(world, table(hanging, { timeout_seconds: 3600 }), table(quick));
  const extension = await startExtension(world);
  await extension.submit("One");
  await hanging.gets(1);
  await extension.submit("Two");
  await quick.gets(2);
  assert.deepEqual(await extension.close(), [0, null]);
});

test("a webhook outlives a kill in mid-attempt, and a server delivers it", async (t) => {
  const world = await startWorld(t);
  let extension;
  const receiver = await startReceiver(world, (response, count) =>
    count === 1 ? extension.host.kill("SIGKILL") : response.end(),
  );
  configure(world, table(receiver, { retries: 0, timeout_seconds: 8 }));
  extension = await startExtension(world);
  extension.submit("Larger").catch(() => {});
  await extension.exited;

  await world.agent();
  const [first, second] = await receiver.gets(2);
  assert.deepEqual([second.id, second.body], [first.id, first.body]);
  assert.deepEqual(comments(second.verified().data), ["Larger"]);
});

test("a server delivers an imported submission, with no browser running", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world);
  configure(world, table(receiver));
  await world.agent();
  await world.run(["import", "-"], { input: JSON.stringify(submission("Pasted")) });
  assert.deepEqual(comments((await receiver.gets(1))[0].verified().data), ["Pasted"]);
});

test("a wrong setting loses neither the note nor its webhook", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world);
  configure(world, table(receiver, { retries: 11 }));
  await (await startExtension(world)).submit("Larger");
  configure(world, table(receiver));
  await world.agent();
  assert.deepEqual(comments((await receiver.gets(1))[0].verified().data), ["Larger"]);
});

test("with none set, a server opens no store, and nothing is owed later", async (t) => {
  const world = await startWorld(t);
  await (await world.agent()).client.listTools();
  assert.ok(!existsSync(join(world.home, "store/notes.sqlite")));

  const [extension, receiver] = [await startExtension(world), await startReceiver(world)];
  await extension.submit("Before");
  configure(world, table(receiver));
  await extension.submit("After");
  assert.deepEqual(comments((await receiver.gets(1))[0].verified().data), ["After"]);
});

test("a wrong setting is refused with its name, and no secret is quoted", async (t) => {
  const world = await startWorld(t);
  const good = await startReceiver(world);
  for (const [settings, cause] of [
    [table(good, { retries: 11 }), /`webhooks\[0\]\.retries` on line 5: .* from 0 to 10/],
    [table(good, { retries: -1 }), /`webhooks\[0\]\.retries`/],
    [table(good, { timeout_seconds: 0 }), /`webhooks\[0\]\.timeout_seconds`/],
    [table(good, { backoff_seconds: "1s" }), /`webhooks\[0\]\.backoff_seconds`/],
    [table(good, { url: "ftp://hooks.test/private-token" }), /`webhooks\[0\]\.url`.*https:/],
    [table(good, { secret: "private-token" }), /`webhooks\[0\]\.secret`.*openssl rand/],
    [table(good, { events: ["resolved"] }), /`webhooks\[0\]\.events\[0\]`.*`submitted`/],
    [table(good, { retry: 1 }), /unknown field `retry`/],
    [table(good) + table(good), /`webhooks\[1\]\.url`.*earlier webhook/],
    [`[[webhooks]]\nurl = "${good.url}"`, /missing field `secret`/],
    ['[[webhooks]]\nsecret = "private-token', /line 2/],
    [table(good).replace("[[webhooks]]", "[webhooks]"), /`webhooks`.*\[\[webhooks\]\]/],
    [`webhooks = ["${good.url}"]`, /`webhooks\[0\]`.*\[\[webhooks\]\]/],
    [`#${"x".repeat(2 ** 20)}`, /1 MB at most/],
  ]) {
    configure(world, settings);
    const { code, stderr } = await world.run(["list"]);
    assert.match(stderr, cause);
    assert.equal(code, 1);
    assert.ok(!stderr.includes("private-token"), stderr);
  }
});

test("by default a webhook is retried through a long outage", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world, statuses(...Array(40).fill(503), 200));
  configure(world, table(receiver, { max_backoff_seconds: 0.02 }));
  const extension = await startExtension(world);
  await extension.submit("Larger");
  await receiver.gets(41);
  assert.equal((await settled(extension))[0].ok, true);
});

test("one that was given up fails doctor until it is retried or discarded", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world, statuses(401, 200, 200, 401));
  configure(world, table(receiver));
  const extension = await startExtension(world);
  for (const [index, comment] of ["Refused", "Accepted"].entries()) {
    await extension.submit(comment);
    await receiver.gets(index + 1);
  }
  const [failed] = await settled(extension);
  assert.match(failed.finding, /401 Unauthorized \(1 given up/);
  assert.match(failed.fix, /webhooks retry/);

  assert.equal((await world.run(["webhooks", "retry"])).stdout, "Queued 1 again.\n");
  const [first, , again] = await receiver.gets(3);
  assert.deepEqual([again.id, again.body], [first.id, first.body]);
  assert.equal((await settled(extension))[0].ok, true);

  await extension.submit("Refused too");
  await receiver.gets(4);
  assert.equal((await settled(extension))[0].ok, false);
  assert.equal((await world.run(["webhooks", "discard"])).stdout, "Discarded 1.\n");
  assert.equal((await settled(extension))[0].ok, true);
});

test("one that has waited for a week is given up, and not forgotten", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world, statuses(503));
  configure(world, table(receiver, { backoff_seconds: 300 }));
  const extension = await startExtension(world);
  await extension.submit("Larger");
  await until(async () => !(await webhookChecks(extension))[0].ok);
  await extension.close();
  configure(world, table(receiver));
  await world.run(["list"], { through: ["faketime", "-f", "+8d"] });
  assert.match((await world.run(["doctor"])).stdout, /FAIL +Webhook.*503.*1 given up, 0 waiting/);
});

for (const stage of ["a retry", "the settings to be corrected"]) {
  test(`a note that is deleted while it waits for ${stage} is not sent or kept`, async (t) => {
    const world = await startWorld(t);
    let status = 503;
    const receiver = await startReceiver(world, (response) => response.writeHead(status).end());
    const isRetried = stage === "a retry";
    configure(world, table(receiver, { max_backoff_seconds: isRetried ? 0.05 : 0 }));
    const extension = await startExtension(world);
    const [alone] = await extension.submit("Regretted alone");
    const [among] = await extension.submit(["Regretted among others", 'Kept "é"']);
    if (isRetried) await until(() => distinct(receiver.requests, "id") === 2);
    for (const note of [alone, among]) await extension.act(note, "delete");
    const dump = execFileSync("sqlite3", [join(world.home, "store/notes.sqlite"), ".dump"]);
    assert.doesNotMatch(String(dump), /Regretted/);

    // An attempt that began before the deletion is over once the next one arrives.
    if (isRetried) await receiver.gets(receiver.requests.length + 2);
    [status, receiver.requests.length] = [200, 0];
    configure(world, table(receiver));
    await world.agent();
    await receiver.gets(1);
    await settled(extension);
    const sent = receiver.requests.map((request) => comments(request.verified().data));
    assert.deepEqual(sent, [['Kept "é"']]);
  });
}
