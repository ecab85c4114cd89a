// After Submit, records the site's other pages that have notes, if the code may have changed since
// they were last seen. Otherwise earlier work on them would pass for side effects of the next fix.

import { isLoadable } from "../shared/page-path.ts";
import type { Survey } from "../verify/survey/types.ts";
import type { NoteId } from "../wire.ts";
import { baselineOf, keepBaseline, otherPagesOf } from "./baselines.ts";
import type { ContentScript } from "./content-scripts.ts";
import { whileDrawing } from "./hidden-tabs.ts";
import { askCopy } from "./page-copy.ts";

const LOAD_MS = 20_000;
/** Two readings of one moment differ by this much. */
const CLOCK_MS = 20;

export async function recordOtherPages(script: ContentScript, notes: NoteId[]): Promise<void> {
  const codeAt = await script.overlay.call("codeAt");
  const pages = await otherPagesOf(script.origin, notes[0]!);
  for (const { url } of pages.filter((page) => page.at < codeAt && isLoadable(page.url))) {
    const { viewport, elementCount }: Survey = JSON.parse((await baselineOf(notes[0]!, url))!.json);
    const view = { url, width: viewport.width, height: viewport.height };
    const deadline = Date.now() + LOAD_MS;
    const record = () => askCopy(script, view, { method: "record", elementCount }, deadline);
    const json = (await whileDrawing(script, deadline, record).catch(() => null)) as string | null;
    // The agent has begun, so the page is no longer as it was before the fix.
    if ((await script.overlay.call("codeAt")) > codeAt + CLOCK_MS) return;
    if (json) await keepBaseline({ url, at: Date.now(), notes, isOfOtherPage: true }, json);
  }
}
