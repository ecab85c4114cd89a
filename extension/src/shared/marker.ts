// Two squares of known colours that a hidden tab shows in its top left corner for a moment. A video
// frame that shows them is a fresh one, and tells how its colours must be read.

/** The side of each square, in CSS pixels. */
export const MARKER_SIDE = 12;
/** From left to right. They are far apart under the two ways to read a video's colours. */
export const MARKER_COLORS = [
  [0, 200, 0],
  [200, 0, 200],
] as const;
