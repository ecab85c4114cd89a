// The panel's exports. The host writes them, and when it cannot, the worker does.

import type { SavedDraft } from "../shared/backend.ts";
import { exportFileOf, markdownOf } from "../shared/export.ts";
import { randomId } from "../shared/ids.ts";
import { picturesOf } from "../shared/pictures.ts";
import type { Picture, TextFormat } from "../wire.ts";
import type { ContentScript } from "./content-scripts.ts";
import { draftsOf, keptPictures } from "./drafts.ts";
import { callHost } from "./host.ts";
import { queuedNotes } from "./outbox.ts";

/** The drafts, the queued notes and the sent notes of these pages. */
export async function render(
  { origin, overlay }: ContentScript,
  format: TextFormat,
  urls: string[],
): Promise<string> {
  const sent = await overlay.call("notesOn", urls);
  const drafts = (await draftsOf(origin)).filter(({ isEdit }) => !isEdit);
  const unsent = [...drafts, ...queuedNotes(origin)].filter(({ url }) => urls.includes(url));
  const picturesFor = async (some: SavedDraft[]): Promise<Picture[]> =>
    format === "json" ? keptPictures(picturesOf(some.map(({ draft }) => draft))) : [];
  const pages = [...Map.groupBy(unsent, ({ url }) => url)].map(async ([url, page]) => {
    const [title, notes] = [page[0]!.title ?? "", page.map(({ draft }) => draft)];
    return { id: randomId(), url, title, live: false, notes, pictures: await picturesFor(page) };
  });
  try {
    const notes = sent.map(({ id }) => id);
    return await callHost("render", { format, drafts: await Promise.all(pages), notes });
  } catch (error) {
    const all = [...sent.map((note) => ({ url: note.url, draft: note })), ...unsent];
    if (format === "markdown") return markdownOf(urls, all);
    // The sent notes' pictures are in the store, so this is only worth it for the unsent ones.
    if (unsent.length === 0) throw error;
    return exportFileOf(all, await picturesFor(unsent));
  }
}
