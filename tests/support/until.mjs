import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a loaded machine. It only bounds how long a failure takes. */
export const PATIENCE_MS = 30_000;

/** Waits until `condition` gives something truthy without throwing, and returns that. */
export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + PATIENCE_MS;
  let cause;
  while (Date.now() < deadline) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}
