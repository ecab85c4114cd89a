import type { Mark } from "../../wire.ts";

/** Tells a note's marks apart. It outlasts a recolouring, and the trip to the host and back. */
export function markKey({ type, position, element }: Mark): string {
  const first = "points" in position ? position.points[0]! : position;
  const { x, y } = "start" in first ? first.start : first;
  return [type, element?.selector, Math.round(x / 2), Math.round(y / 2)].join();
}
