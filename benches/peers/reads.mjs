// Reading ever more notes. The products take turns, so that a busy machine slows both alike.

import { setTimeout as sleep } from "node:timers/promises";
import { median, medianOf, time } from "./measure.mjs";

const SIZES = [10, 1000, 10_000, 100_000];
/** Past this, only one result is timed. */
export const MOST_READ_WHOLE = 10_000;
const SETTLE_MS = 3000;
const RUNS = 21;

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
      if (reader) readers.push({ ...reader, row: (tables[index][size] = {}), times: [] });
    }
    const timeAll = ({ all }) =>
      time(async () => {
        const count = await all();
        if (count !== size) throw new Error(`Read ${count} of ${size} notes`);
      });
    const whole = size <= MOST_READ_WHOLE ? readers : [];
    await sleep(SETTLE_MS);
    for (const reader of whole) reader.row.firstMs = await timeAll(reader);
    for (let run = 0; run < RUNS; run++)
      for (const reader of whole) reader.times.push(await timeAll(reader));
    for (const { row, times, one, close } of readers) {
      row.allMs = median(times);
      row.pageMs = one ? await medianOf(101, () => time(one)) : row.allMs;
      await close?.();
    }
  }
  return tables;
}
