// Reading ever more notes. An agent reads a note once, so it is the first read that is timed. The
// products take turns, so that a busy machine slows both alike.

import { setTimeout as sleep } from "node:timers/promises";
import { median, medianOf, peakMegabytes, time } from "./measure.mjs";

const SIZES = [10, 1000, 10_000, 100_000];
/** Past this, only some results are timed. */
export const MOST_READ_WHOLE = 10_000;
const SOME_RESULTS = 101;
const SETTLE_MS = 3000;

/**
 * Each product has `fill(size)`, which gives an agent's `{ read(cursor), pid, close }`, or nothing
 * for a size that it cannot hold. The result has each product's rows, by size.
 */
export async function measureReads(products) {
  const tables = products.map(() => ({}));
  for (const size of SIZES) {
    const readers = [];
    for (const { fill } of products) readers.push(await fill(size));
    await sleep(SETTLE_MS);
    for (const [index, reader] of readers.entries()) {
      if (!reader) continue;
      tables[index][size] = await timeReads(reader, size);
      await reader.close?.();
    }
  }
  return tables;
}

async function timeReads({ read, pid }, size) {
  const wanted = size > MOST_READ_WHOLE ? SOME_RESULTS : Infinity;
  // The notes of the previous size, a tenth of these, have been read before.
  const unreadTimes = [];
  let [cursor, count, allMs] = [undefined, 0, 0];
  do {
    const isUnread = count >= size / 10;
    const started = performance.now();
    const result = await read(cursor);
    const ms = performance.now() - started;
    [cursor, count] = [result.nextCursor, count + result.count];
    allMs += ms;
    if (isUnread || !cursor) unreadTimes.push(ms);
  } while (cursor && unreadTimes.length < wanted);
  if (!cursor && count !== size) throw new Error(`Read ${count} of ${size} notes`);
  const repeatMs = await medianOf(size > MOST_READ_WHOLE ? SOME_RESULTS : 1, () => time(read));
  return { allMs, resultMs: median(unreadTimes), repeatMs, peakMegabytes: [peakMegabytes(pid)] };
}
