// Decides where a request for a certain page and width is answered: in the tab if it shows that,
// and otherwise in a copy.

import { failureOf } from "../shared/errors.ts";
import type { LookRequest } from "../shared/messages.ts";
import { isSamePath } from "../shared/page-path.ts";
import type { Inspection, View } from "../wire.ts";
import type { ContentScript } from "./content-scripts.ts";
import { askCopy } from "./page-copy.ts";

const LATER = "It will be checked when the person next has that page open at the note's width.";

/** Whether it saw the element, its absence or a broken page. */
const hasAnswer = ({ findings, breakage }: Inspection): boolean =>
  breakage !== undefined || findings[0]?.presence !== "notShown";

export async function askInView(
  script: ContentScript,
  view: View,
  request: LookRequest,
  deadline: number,
): Promise<unknown> {
  const tab = await script.overlay.call("view");
  const url = view.url ?? tab.url;
  const isOnPage = isSamePath(url, tab.url);
  const hasWidth = (view.width ?? tab.width) === tab.width;
  const inTab = () => script.overlay.call("answer", request, deadline);
  // A copy is a fresh load already.
  const fresh = request.method === "inspect" ? { ...request, reload: false } : request;
  const inCopy = () => askCopy(script, { ...view, url }, fresh, deadline);

  // Only a check at the note's own width has a second place to try.
  if (request.method !== "inspect" || view.width !== request.note.viewport.width) {
    const fits = hasWidth && (request.method === "inspect" ? isOnPage : url === tab.url);
    return fits ? inTab() : inCopy();
  }
  if (isOnPage && hasWidth) {
    const seen = (await inTab()) as Inspection;
    if (hasAnswer(seen) || url === tab.url) return seen;
    // The tab's query may select another view.
    const copied = (await inCopy().catch(() => undefined)) as Inspection | undefined;
    return copied && hasAnswer(copied) ? copied : seen;
  }
  try {
    const copied = (await inCopy()) as Inspection;
    if (hasAnswer(copied) || !isOnPage) return copied;
    // The tab may have the dialog open that holds the element.
    const seen = (await inTab()) as Inspection;
    return hasAnswer(seen) ? seen : copied;
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code !== "notLoaded") throw error;
    const seen = (await inTab()) as Inspection;
    return { ...seen, caveats: [`${message} ${LATER}`, ...seen.caveats], isProvisional: true };
  }
}
