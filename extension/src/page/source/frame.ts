import type { SourceFrame } from "../../wire.ts";

/** A frame as the probe finds it. */
export type ProbedFrame = Omit<SourceFrame, "excerpt"> & {
  /** The place is in a compiled script, which `file` names by its URL. */
  compiled?: boolean;
  /** As on a trail. */
  enclosing?: boolean;
};

export const MAX_FRAMES = 24;
