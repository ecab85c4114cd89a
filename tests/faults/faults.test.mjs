// FAULTS and SEED set the length and the order of the faults. The moments also depend on the load.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { hostsOf, startWorld, until } from "../support/index.mjs";
import { PAGES, startPerson } from "./person.mjs";

const FAULTS = Number(process.env.FAULTS ?? 40);
const SEED = Number(process.env.SEED ?? 1);

function seeded(seed) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** An agent that resolves what it takes, and is started again when it dies. */
function startWorker(world, signal) {
  const worker = { pid: undefined };
  worker.done = (async () => {
    while (!signal.aborted) {
      const agent = await world.agent();
      worker.pid = agent.pid;
      try {
        for (;;) {
          const { annotations } = await agent.call("watch_annotations", {}, { signal });
          for (const { id: annotationId } of annotations) {
            await agent.call("acknowledge", { annotationId });
            await agent.call("resolve", { annotationId, summary: "Done" });
          }
        }
      } catch (error) {
        if (worker.pid !== undefined && !signal.aborted) throw error;
      }
      await agent.close();
    }
  })();
  return worker;
}

test(`no note is lost or doubled over ${FAULTS} faults, and nothing is left behind`, async (t) => {
  const world = await startWorld(t);
  const random = seeded(SEED + 1e6);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const url = `${await world.serve(PAGES)}/`;
  const people = [await startPerson(world, "first", url), await startPerson(world, "second", url)];
  const [faultsOver, workOver] = [new AbortController(), new AbortController()];
  t.after(() => [faultsOver, workOver].forEach((over) => over.abort()));
  const workers = Array.from({ length: 4 }, () => startWorker(world, workOver.signal));

  /** Each says whether its victim was there to be killed. */
  const faults = {
    host({ pid: browser }) {
      const host = hostsOf(world).find(({ parent }) => parent === browser);
      return host && process.kill(host.pid, "SIGKILL");
    },
    server(_, worker) {
      const { pid } = worker;
      worker.pid = undefined;
      return pid && process.kill(pid, "SIGKILL");
    },
    worker: (person) => person.pid && person.killWorker().then(() => true),
    browser: (person) => person.pid && (person.killBrowser(), true),
  };
  const weighted = Object.entries({ host: 8, server: 8, worker: 3, browser: 1 });
  const kinds = weighted.flatMap(([kind, weight]) => Array(weight).fill(kind));
  const dealt = { host: 0, server: 0, worker: 0, browser: 0 };
  async function dealFaults() {
    for (let count = 0; count < FAULTS; count++) {
      // The first four are one of each.
      const kind = Object.keys(dealt)[count] ?? pick(kinds);
      const [person, worker] = [pick(people), pick(workers)];
      await sleep(random() * 1000, undefined, faultsOver);
      await until(() => faults[kind](person, worker), `a ${kind} to kill`);
      dealt[kind]++;
    }
    await until(() => people.every(({ promised }) => promised.length > 0));
    faultsOver.abort();
  }
  await Promise.race([
    Promise.all([dealFaults(), ...people.map((person) => person.sendUntil(faultsOver.signal))]),
    ...workers.map(({ done }) => done),
  ]);

  for (const person of people) await person.leave();
  const json = async (...args) => JSON.parse((await world.run([...args, "--json"])).stdout);
  await until(async () => (await json("status")).open === 0, "every note to be resolved");
  workOver.abort();
  await Promise.all(workers.map(({ done }) => done));

  const { notes, pictures } = JSON.parse((await world.run(["export", "--all", "-"])).stdout);
  const promised = people.flatMap((person) => person.promised);
  const stored = notes.map(({ comment }) => comment);
  t.diagnostic(`seed ${SEED}: ${promised.length} notes, faults ${JSON.stringify(dealt)}`);
  assert.deepEqual(
    promised.filter((comment) => !stored.includes(comment)),
    [],
    "lost",
  );
  // Each attempt has its own address. One that a kill cut short may be sent later with no words.
  for (const keys of [notes.map((note) => note.url), stored.filter(Boolean)])
    assert.equal(new Set(keys).size, keys.length, "doubled");
  t.diagnostic(`${stored.filter((comment) => !comment).length} notes with no words`);
  assert.deepEqual(
    notes.filter(({ thread }) => thread.length !== 1),
    [],
    "not fixed exactly once",
  );

  await until(() => hostsOf(world).length === 0, "the hosts to exit");
  assert.deepEqual(readdirSync(join(world.home, "run")), ["changed"]);
  // A check that is killed between its pictures and its commit leaves them for a day.
  await world.run(["list"], { through: ["faketime", "-f", "+25h"] });
  const files = readdirSync(join(world.home, "store/pictures")).map((name) =>
    basename(name, ".png"),
  );
  assert.deepEqual(files.toSorted(), pictures.map(({ id }) => id).toSorted());
});
