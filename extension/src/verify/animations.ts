// A tab that cannot be made to draw never advances its animations, so a colour that is on its way
// from red to green would be read as red.

import { roots } from "../page/tree.ts";

/** An inherited value starts a child's transition only once its parent's has ended. */
const ROUNDS = 5;

export function finishAnimations(): void {
  const all = roots();
  for (let round = 0; round < ROUNDS; round++) {
    const running = all.flatMap((root) => root.getAnimations()).filter(willEnd);
    if (running.length === 0) return;
    for (const animation of running) animation.finish();
  }
}

const willEnd = ({ playState, playbackRate, effect }: Animation): boolean =>
  playState === "running" &&
  playbackRate !== 0 &&
  Number.isFinite(effect?.getComputedTiming().endTime);
