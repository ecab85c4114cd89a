import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { picture, startExtension, submission } from "../core/extension.mjs";
import { until } from "../support/index.mjs";
import { startMachine } from "./machine.mjs";

const LINE = /^\d{4}-\S+Z (ERROR|WARN|INFO|DEBUG) \[\d+] annotation_overlay\S*: .+$/;

async function startLogging(t, level) {
  const machine = await startMachine(t);
  const [path, previous] = ["log", "old.log"].map((end) =>
    join(machine.home, `annotation-overlay.${end}`),
  );
  mkdirSync(machine.home);
  const setLevel = (to) => writeFileSync(join(machine.home, "settings.toml"), `log_level="${to}"`);
  if (level) setLevel(level);
  return { machine, path, previous, setLevel };
}

const linesOf = (path) => (existsSync(path) ? readFileSync(path, "utf8").match(/.+/g) : []);

/** Sends messages that the host cannot read, and waits until it has refused each. */
async function sendUnreadable(extension, messages) {
  const refusals = () => extension.heard.filter(({ type }) => type === "error").length;
  const expected = refusals() + messages.length;
  messages.forEach(extension.send);
  await until(() => refusals() === expected);
}

test("a failure is logged in the file that doctor names, and uninstall removes it", async (t) => {
  const { machine, path } = await startLogging(t);
  await machine.must(["install"]);
  await machine.must(["list"]);
  const { checks } = JSON.parse((await machine.run(["doctor", "--json"])).stdout);
  assert.equal(checks.find(({ name }) => name === "Log").finding, path);
  assert.ok(!existsSync(path), "nothing has failed yet");

  const extension = await startExtension(machine);
  await sendUnreadable(extension, [{ type: "nonsense" }]);
  assert.match(readFileSync(path, "utf8"), /WARN .*could not be read/);
  await extension.close();
  await machine.must(["uninstall"]);
  assert.deepEqual(readdirSync(machine.home), ["store"]);
});

test("a running host follows log_level", async (t) => {
  const { machine, path, setLevel } = await startLogging(t, "info");
  const extension = await startExtension(machine);
  const atStart = linesOf(path);
  assert.match(atStart[0], /INFO .*host \S+ starts/);
  setLevel("error");
  await sendUnreadable(extension, [{}]);
  assert.deepEqual(linesOf(path), atStart);
});

test("no comment, secret or address reaches the log, at its most detailed", async (t) => {
  const { machine, path } = await startLogging(t, "debug");
  const remote = [["/nowhere/https://me:PRIVATE@box.test/PRIVATE", "--password=PRIVATE"]];
  const [extension, agent] = [await startExtension(machine), await machine.agent()];
  const url = "https://shop.test/PRIVATE?token=PRIVATE";
  const [note] = await extension.submit("PRIVATE comment", { url });
  await agent.call("read_annotations");
  await agent.call("reply", { annotationId: note.id, message: "PRIVATE reply" });
  await assert.rejects(agent.call("reply", { annotationId: url, message: ["PRIVATE"] }));
  await assert.rejects(agent.call("capture_page", { url }));
  const call = { method: "submit", submission: submission("PRIVATE", { notes: "PRIVATE" }) };
  await assert.rejects(extension.call("submit", call), /PRIVATE/);
  await sendUnreadable(extension, [
    { type: "a` PRIVATE\nPRIVATE" },
    { type: "tabs", tabs: 'a" PRIVATE' },
    url,
  ]);
  writeFileSync(join(machine.home, "remotes.json"), JSON.stringify(remote));
  await startExtension(machine);
  await until(() => readFileSync(path, "utf8").includes("remote"));

  assert.ok(linesOf(path).filter((line) => line.includes("WARN")).length >= 4);
  for (const line of linesOf(path)) assert.match(line, LINE);
  assert.doesNotMatch(readFileSync(path, "utf8"), /PRIVATE/i);
});

test("processes share the log, and lose no line when it reaches its cap", async (t) => {
  const { machine, path, previous } = await startLogging(t);
  writeFileSync(path, "\n".repeat(2 ** 20 - 20_000));
  const hosts = await Promise.all([1, 2, 3].map(() => startExtension(machine)));
  await Promise.all(hosts.map((host) => sendUnreadable(host, Array(100).fill("?"))));
  const lines = [...linesOf(previous), ...linesOf(path)];
  assert.equal(lines.filter((line) => LINE.test(line)).length, 300);
  assert.ok(readFileSync(previous).length < 2 ** 20 + 1000);
});

test("a submission that the store could not take is logged", async (t) => {
  const { machine, path } = await startLogging(t);
  const extension = await startExtension(machine);
  await extension.submit("First");
  writeFileSync(join(machine.home, "store/pictures"), "Not a folder");
  const shot = picture();
  await assert.rejects(extension.submit("Second", { screenshot: shot.id, pictures: [shot] }));
  assert.match(readFileSync(path, "utf8"), /WARN .*extension failed: Cannot create .*pictures/);
});
