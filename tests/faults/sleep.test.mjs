// A laptop's sleep: every process stands still, and then finds the wall clock hours ahead.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { comments } from "../core/scene.mjs";
import { changeLauncher } from "../loop/launcher.mjs";
import { hostOf, SHOP, startWorld } from "../support/index.mjs";

test("after a night's sleep, work in hand is kept, and notes flow again", async (t) => {
  const world = await startWorld(t);
  const clock = join(world.dir, "clock");
  writeFileSync(clock, "+0");
  const library = execFileSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"]);
  const faked = {
    LD_PRELOAD: String(library).trim(),
    FAKETIME_TIMESTAMP_FILE: clock,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  await world.install(join(world.dir, "profile"));
  const assignments = Object.entries(faked).map(([name, value]) => `${name}='${value}'`);
  changeLauncher(world, (script) =>
    script.replace("exec ", () => `${assignments.join(" ")} exec `),
  );
  const browser = await world.browser({ install: false });
  const tab = await browser.annotate(await world.serve({ "/": SHOP }));
  const env = { ...world.env, ...faked };
  const [busy, other] = [await world.agent({ env }), await world.agent({ env })];

  await tab.comment("#buy", "In hand");
  await tab.comment("#save", "Only taken");
  await tab.submit();
  const [inHand] = (await busy.call("watch_annotations")).annotations;
  await busy.call("acknowledge", { annotationId: inHand.id });
  await tab.press();
  await tab.pick("#title");
  await tab.page.keyboard.type("Before");

  const { processInfo } = await browser.cdp.send("SystemInfo.getProcessInfo");
  const all = [...processInfo.map(({ id }) => id), await hostOf(world), busy.pid, other.pid];
  for (const pid of all) process.kill(pid, "SIGSTOP");
  writeFileSync(clock, "+9h");
  for (const pid of all) process.kill(pid, "SIGCONT");

  assert.deepEqual(comments(await other.call("watch_annotations")), ["Only taken"]);
  const waiting = other.call("watch_annotations");
  await tab.page.keyboard.type(" and after");
  await tab.submit();
  assert.deepEqual(comments(await waiting), ["Before and after"]);
  const { annotations } = await busy.call("resolve", { annotationId: inHand.id });
  assert.equal(annotations[0].proof, "Nothing changed.");
  await tab.find(".pin", /Note 1, resolved/);
});
