// Whether two elements were made by one line of code, by their frameworks' debug data.

import { isLike } from "../alike.ts";
import type { ProbedFrame } from "./frame.ts";
import { framesNow } from "./index.ts";

/** Undefined for a frame that does not tell its tag from the others in its file. */
function placeOf({
  file,
  line,
  column,
  literal,
  literalFile,
  tagPath,
}: ProbedFrame): string | undefined {
  // A hot update changes a script's query.
  if (literal) return [literalFile ?? file.split("?")[0], ...literal].join();
  if (tagPath) return [file, tagPath].join();
  return line ? [file, line, column].join() : undefined;
}

const keyOf = (frames: ProbedFrame[]): string =>
  frames.map((frame) => `${frame.component} ${placeOf(frame) ?? frame.file}`).join("\n");

/**
 * A test for the elements that were made as this one was, up to the frame at `step`. Undefined if
 * the framework does not say where that is.
 */
export function madeBySameCode(
  element: Element,
  step: number | undefined,
): ((other: Element) => boolean) | undefined {
  if (step === undefined) return undefined;
  const frames = framesNow(element, step + 1);
  if (!frames[step] || !placeOf(frames[step])) return undefined;
  const [own, all] = [keyOf(frames.slice(0, 1)), keyOf(frames)];
  // A library makes many kinds of element for one call.
  const isSameKind = placeOf(frames[0]!) ? undefined : isLike(element);
  return (other) =>
    (isSameKind?.(other) ?? true) &&
    // Most elements differ in the first frame, which is the quickest to get.
    keyOf(framesNow(other, 1)) === own &&
    (step === 0 || keyOf(framesNow(other, step + 1)) === all);
}
