// The overlay as one script for any page: no iframe, no pictures, no agent. It runs in the page's
// own world, so the page can read everything.

import { startOverlay } from "../overlay/index.ts";
import { currentPageUrl } from "../overlay/page-url.ts";
import { createInlinePanel } from "../panel/inline.tsx";
import { type Backend, EMPTY_SITE, type SavedDraft } from "../shared/backend.ts";
import { copyText } from "../shared/clipboard.ts";
import { download } from "../shared/download.ts";
import { AppError } from "../shared/errors.ts";
import { exportFileOf, markdownOf, publicJson } from "../shared/export.ts";
import { randomId } from "../shared/ids.ts";
import type { PanelServices } from "../shared/panel.ts";
import { dataUrl, picturesOf } from "../shared/pictures.ts";
import type { Submission } from "../wire.ts";
import { LocalStore } from "./local-store.ts";

const needsExtension = (what: string) => (): Promise<never> =>
  Promise.reject(new AppError("unavailable", `${what} needs the browser extension.`));

/** Returns the API that docs/overlay.md describes. */
function start() {
  const store = new LocalStore();
  let pageUrl = currentPageUrl();

  /** The notes of one page are a submission, and those of several an export. */
  function jsonOf(drafts: SavedDraft[]): string {
    const notes = drafts.map(({ draft }) => draft);
    const pictures = picturesOf(notes).map((one) => ({ id: one, base64: store.picture(one) }));
    const { url, title = document.title } = drafts[0] ?? { url: pageUrl };
    if (drafts.some((saved) => saved.url !== url)) return exportFileOf(drafts, pictures);
    const id = notes[0]?.id ?? randomId();
    const submission: Submission = { id, url, title, live: false, notes, pictures };
    return publicJson(submission);
  }

  const services: PanelServices = {
    picture: async (id) => dataUrl(store.picture(id)),
    keepPicture: async (base64) => store.keepPicture(base64),
    render: async (format, urls) =>
      format === "json"
        ? jsonOf(store.drafts.filter(({ url }) => urls.includes(url)))
        : markdownOf(urls, store.drafts),
    loadReply: async () => "",
    saveReply() {},
  };

  const backend: Backend = {
    async report(tab) {
      pageUrl = tab.url;
      store.saveTab(tab);
    },
    savePreferences: (preferences) => store.savePreferences(preferences),
    saveDraft: (saved) => store.saveDraft(saved),
    dropDraft: (id) => store.dropDraft(id),
    photograph: async () => undefined,
    hitTest: async () => undefined,
    exportPicture: needsExtension("A picture"),
    async submit(pages) {
      const drafts = pages.flatMap(({ url, title, notes }) =>
        notes.map((draft) => ({ url, title, draft })),
      );
      copyText(jsonOf(drafts));
    },
    saveFile: () => download("annotations.json", jsonOf(store.drafts), "application/json"),
    receipt: needsExtension("Sending"),
    withdraw: async () => null,
    act: needsExtension("Answering"),
    callHost: needsExtension("This"),
    createPanel: (onAction) => createInlinePanel(onAction, services),
  };

  const overlay = startOverlay(backend);
  overlay.setPreferences(store.preferences);
  overlay.setDrafts(store.drafts);
  overlay.setSite({ ...EMPTY_SITE, connection: { state: "none" } });
  // The page's own script decides when the toolbar shows, unless a card was open.
  overlay.resume(store.lastTab?.card ? store.lastTab : null);
  store.onChange.listen(() => overlay.setDrafts(store.drafts));

  return {
    activate: () => overlay.setMode(true),
    deactivate: () => overlay.setMode(false),
    serialize: () => jsonOf(store.drafts),
    clear: () => overlay.clear(),
    submit() {
      if (store.drafts.length > 0) overlay.submit();
      return jsonOf(store.drafts);
    },
  };
}

(globalThis as { __annotationOverlay?: object }).__annotationOverlay ??= start();
