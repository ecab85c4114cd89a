import type { SourceFrame } from "../../wire.ts";

/** A frame as the probe finds it. */
export type ProbedFrame = Omit<SourceFrame, "excerpt"> & {
  /** The place is in a compiled script, which `file` names by its URL. */
  compiled?: boolean;
  /** The source file that a compiled script names beside `literal`. */
  literalFile?: string;
  /** Where a framework records no lines: the same for all that one tag of a template makes. */
  tagPath?: string;
  /** As on a trail. */
  enclosing?: boolean;
};

export const MAX_FRAMES = 30;
