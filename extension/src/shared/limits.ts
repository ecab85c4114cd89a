// The host's limits, checked here so that the user hears of them at once, also with no host.

import { type Draft, LIMITS } from "../wire.ts";

/** How many characters `text` is over the limit, as the host counts them. */
export function excess(text: string): number {
  if (text.length <= LIMITS.commentChars) return 0;
  return Math.max(0, [...text].length - LIMITS.commentChars);
}

/** Why the host would refuse a draft, if it would. */
export function refusalOf({ comment, marks }: Draft): string | undefined {
  if (excess(comment) > 0)
    return `Its comment is over ${LIMITS.commentChars.toLocaleString("en")} characters. Shorten it.`;
  if (marks.some(({ position: at }) => "points" in at && at.points.length > LIMITS.strokePoints))
    return "Its line is too long. Draw a shorter one.";
  return undefined;
}
