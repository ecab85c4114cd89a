// Takes screenshots one at a time, hiding the overlay during each, and notes where secrets show.

import type { Undo } from "../page/restyle.ts";
import { createQueue, sleep } from "../shared/async.ts";
import type { Overlay, ShotContent } from "../shared/backend.ts";
import { hiddenTab } from "../shared/errors.ts";
import type { WorkerForOverlay } from "../shared/messages.ts";
import type { Peer } from "../shared/peer.ts";
import type { Shot } from "../shared/shot.ts";
import { findSecrets, spanning } from "./secret-fields.ts";

/** The second frame proves that a change was handed to the compositor, the third that it was drawn. */
const FRAMES = 3;

export class Screenshotter {
  #enqueue = createQueue();

  constructor(
    private worker: Peer<WorkerForOverlay>,
    private hideForShot: Overlay["hideForShot"],
  ) {}

  /**
   * `use` must hand the shot to the service worker at once, as the next one replaces it. `show`
   * puts something on the page for the shot, and returns what takes it away.
   */
  async take<M, R>(
    keep: ShotContent,
    measure: () => M,
    use: (shot: Shot, measured: M) => R,
    show?: () => Undo,
  ): Promise<Awaited<R>> {
    // In an array, so that the queue does not wait for the promise that `use` may return.
    const [used] = await this.#enqueue(async () => {
      for (;;) {
        const { result, measured, ...shot } = await this.#attempt(keep, measure, show);
        if ("shotId" in result)
          return [use({ id: result.shotId, quality: result.quality, ...shot }, measured)] as const;
        await sleep(result.waitMs);
      }
    });
    return await used;
  }

  async #attempt<M>(keep: ShotContent, measure: () => M, show?: () => Undo) {
    if (document.hidden) throw hiddenTab();
    const secretsNow = await findSecrets(() => this.worker.call("secretsInFrames"));
    const reveal = this.hideForShot(keep);
    let hide: Undo | undefined;
    try {
      hide = show?.();
      await painted(FRAMES);
      const [measured, width, before] = [measure(), innerWidth, secretsNow()];
      const result = await this.worker.call("captureTab");
      return { result, measured, width, secrets: spanning(before, secretsNow()) };
    } finally {
      hide?.();
      reveal();
    }
  }
}

/** Waits until the latest change is painted. Rejects if the tab is hidden. */
function painted(frames: number): Promise<void> {
  const stop = new AbortController();
  return new Promise<void>((resolve, reject) => {
    const next = (): unknown => (frames-- > 0 ? requestAnimationFrame(next) : resolve());
    if (document.hidden) return reject(hiddenTab());
    next();
    document.addEventListener("visibilitychange", () => document.hidden && reject(hiddenTab()), {
      signal: stop.signal,
    });
  }).finally(() => stop.abort());
}
