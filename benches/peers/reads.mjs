// Reading ever more notes. The products take turns, so that a busy machine slows both alike.

import { setTimeout as sleep } from "node:timers/promises";
import { median, time } from "./measure.mjs";

const SIZES = [10, 1000, 10_000, 100_000];
/** Past this, only one result is timed. */
export const MOST_READ_WHOLE = 10_000;
const SETTLE_MS = 3000;
const ROUNDS = 21;
/** Of one result, in a round. */
const CALLS = 25;

/**
 * A shelf has `fill(size)`, which gives an agent's `{ one, all, close }`, or nothing for a size that
 * it cannot hold. `all` gives how many notes it read. The result has each shelf's rows, by size.
 */
export async function measureReads(shelves) {
  const tables = shelves.map(() => ({}));
  for (const size of SIZES) {
    const readers = [];
    for (const [index, shelf] of shelves.entries()) {
      const reader = await shelf.fill(size);
      if (reader)
        readers.push({ ...reader, row: (tables[index][size] = {}), allTimes: [], oneTimes: [] });
    }
    const timeAll = ({ all }) =>
      time(async () => {
        const count = await all();
        if (count !== size) throw new Error(`Read ${count} of ${size} notes`);
      });
    const whole = size <= MOST_READ_WHOLE ? readers : [];
    await sleep(SETTLE_MS);
    for (const reader of whole) reader.row.firstMs = await timeAll(reader);
    for (let round = 0; round < ROUNDS; round++)
      for (const reader of whole) reader.allTimes.push(await timeAll(reader));
    for (let round = 0; round < ROUNDS; round++)
      for (const { one, oneTimes } of readers.filter((reader) => reader.one))
        for (let call = 0; call < CALLS; call++) oneTimes.push(await time(one));
    for (const { row, allTimes, oneTimes, close } of readers) {
      row.allMs = median(allTimes);
      row.pageMs = median(oneTimes) ?? row.allMs;
      await close?.();
    }
  }
  return tables;
}
