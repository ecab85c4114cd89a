// Settles a doubtful match by where its framework says that an element is written. Asking takes a
// source map, so the matcher cannot do it for every candidate.

import type { Found } from "../page/find.ts";
import { trailOf } from "../page/source/index.ts";
import type { RequestContext } from "../shared/backend.ts";
import type { MarkedElement, SourceFrame } from "../wire.ts";

/** A match above this needs no more evidence. */
const SURE = 0.75;
/** The element's own place and the nearest calls. Those further out are shared by the whole page. */
const FRAMES = 4;
/** An edit above an element shifts its line, and a neighbour can slide onto it. */
const WEIGHTS = { samePlace: 1.4, sameFiles: 1, otherFiles: 0.7 };

type Agreement = keyof typeof WEIGHTS;

const ownFrames = (frames: SourceFrame[]): SourceFrame[] =>
  frames.filter(({ file }) => file && !file.includes("node_modules")).slice(0, FRAMES);

const fileOf = ({ file }: SourceFrame): string => file.replace(/\?.*/, "");

function agreementOf(then: SourceFrame[], now: SourceFrame[]): Agreement {
  // A new wrapper or another shared component changes some of the files, and not all.
  const files = new Set(now.map(fileOf));
  if (now.length > 0 && !then.some((frame) => files.has(fileOf(frame)))) return "otherFiles";
  const isSame = (frame: SourceFrame, at: number): boolean =>
    now[at] !== undefined &&
    fileOf(frame) === fileOf(now[at]) &&
    (["line", "column", "component"] as const).every((key) => frame[key] === now[at]![key]);
  return then.some(({ line }) => line) && then.every(isSame) ? "samePlace" : "sameFiles";
}

export async function weighSource(
  marked: MarkedElement,
  found: Found,
  { locate }: Pick<RequestContext, "locate">,
): Promise<Found> {
  const then = ownFrames(marked.trail?.frames ?? []);
  if (then.length === 0 || (found.confidence >= SURE && !found.second)) return found;
  const weigh = async (element: Element): Promise<number> =>
    WEIGHTS[agreementOf(then, ownFrames((await trailOf(element, locate)).frames))];
  const [first, second] = await Promise.all([
    weigh(found.element),
    found.second && weigh(found.second),
  ]);
  // All the rows of a list are written in one place, which then tells nothing.
  const weight = first === second ? Math.min(1, first) : Math.max(first, second ?? 0);
  const element = second && second > first ? found.second! : found.element;
  return {
    element,
    confidence: Math.min(found.confidence * weight, Math.max(found.confidence, SURE)),
  };
}
