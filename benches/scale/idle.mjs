// How often a host and two servers wake while a page with a pin is open and nothing happens.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { hostOf, SHOP } from "../../tests/support/index.mjs";

/** Spare threads end within this time. */
const SETTLE_MS = 15_000;
const WATCH_MS = 120_000;

/** Each time that one of its threads has run and stopped again. */
function switchesOf(pid) {
  const counts = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/status`, "utf8").match(/(?<=_switches:\s+)\d+/g),
  );
  return counts.reduce((sum, count) => sum + Number(count), 0);
}

export async function wakeUps(world) {
  const [idle, waiting] = [await world.agent(), await world.agent()];
  const tab = await (await world.browser()).annotate(await world.serve({ "/": SHOP }));
  await tab.comment("#buy", "Make it green");
  await tab.submit();
  await idle.call("watch_annotations");
  waiting.call("watch_annotations", { timeoutSeconds: 300 }, { timeout: 3e5 }).catch(() => {});
  const pids = { host: await hostOf(world), server: idle.pid, "server, watching": waiting.pid };
  await pause(SETTLE_MS);
  const before = Object.values(pids).map(switchesOf);
  await pause(WATCH_MS);
  return Object.fromEntries(
    Object.entries(pids).map(([name, pid], at) => [name, switchesOf(pid) - before[at]]),
  );
}
