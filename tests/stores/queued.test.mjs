import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startExtension } from "../core/extension.mjs";
import { comments } from "../core/scene.mjs";
import { BINARY, startWorld } from "../support/index.mjs";
import { configure, startReceiver, table } from "../webhooks/receiver.mjs";

test("what a store of format 1 had queued is still delivered", async (t) => {
  const [here, there] = [await startWorld(t), await startWorld(t)];
  mkdirSync(join(here.home, "store"), { recursive: true });
  const dump = readFileSync(join(import.meta.dirname, "1-queued.sql"), "utf8");
  // Webhooks and claims time out, so they are made as young as they were.
  const input = `${dump} UPDATE announcements SET at = ${Date.now()};
    UPDATE notes SET hold_until = ${Date.now() + 3_600_000} WHERE status = 'acknowledged';`;
  execFileSync("sqlite3", [join(here.home, "store/notes.sqlite")], { input });
  const far = `#!/bin/sh\nshift\nANNOTATION_OVERLAY_HOME=${there.home} exec ${BINARY} "$@"\n`;
  writeFileSync(join(here.env.HOME, "far"), far, { mode: 0o755 });
  writeFileSync(join(here.home, "remotes.json"), JSON.stringify([["./far"]]));
  const receiver = await startReceiver(here);
  configure(here, table(receiver));
  await startExtension(here);

  const told = (await receiver.gets(3)).map(({ verified }) => {
    const { type, data } = verified();
    return [type, ...comments(data), data.annotations[0].change];
  });
  assert.deepEqual(told, [
    ["annotation.submitted", "For the other machine", undefined],
    ["annotation.answered", "For the other machine", "answered"],
    ["annotation.submitted", "Recalled", undefined],
  ]);
  const near = await here.agent();
  assert.deepEqual(comments(await near.call("watch_annotations")), ["Recalled"]);
  const [arrived, ...others] = JSON.parse((await there.run(["list", "--json"])).stdout).annotations;
  assert.deepEqual([arrived.thread, others], [[{ role: "person", text: "And bold" }], []]);
  const status = JSON.parse((await here.run(["status", "--json"])).stdout);
  assert.match((await here.run(["list"])).stdout, /acknowledged[^]*Held by a command/);
  assert.deepEqual([status.questions, status.toCheck], [1, 0]);
});
