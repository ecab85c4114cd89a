// The overlay as one script for any page: no iframe, no pictures, no agent. It runs in the page's
// own world, so the page can read everything.

import { startOverlay } from "../overlay/index.ts";
import { OVERLAY_LISTENS, requeueBlurListeners } from "../page/blur.ts";
import { createInlinePanel } from "../panel/inline.tsx";
import { type Backend, EMPTY_SITE, type Sending } from "../shared/backend.ts";
import { copyText } from "../shared/clipboard.ts";
import { AppError } from "../shared/errors.ts";
import { randomId } from "../shared/ids.ts";
import type { PanelServices } from "../shared/panel.ts";
import type { Submission } from "../wire.ts";
import { LocalStore } from "./local-store.ts";
import { markdownOf } from "./markdown.ts";

const needsExtension = (what: string) => (): Promise<never> =>
  Promise.reject(new AppError("unavailable", `${what} needs the browser extension.`));

/** Returns the API that docs/overlay.md describes. */
function start() {
  const store = new LocalStore();
  let pageUrl = location.href;
  let isHandedOut = false;

  function jsonOf(sending: Sending): string {
    const ids = sending.notes.flatMap(({ references }) => references);
    const pictures = ids.map((id) => ({ id, base64: store.picture(id) }));
    const submission: Submission = { id: randomId(), ...sending, pictures };
    return JSON.stringify(submission, (_key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
  }

  function serialize(url: string): string {
    const notes = store.drafts.filter((saved) => saved.url === url).map(({ draft }) => draft);
    return jsonOf({ url, title: document.title, live: false, notes });
  }

  const services: PanelServices = {
    picture: async (id) => `data:image/png;base64,${store.picture(id)}`,
    keepPicture: async (base64) => store.keepPicture(base64),
    render: async (format, urls) =>
      format === "json" ? serialize(urls[0] ?? pageUrl) : markdownOf(urls, store.drafts),
    loadReply: async () => "",
    saveReply() {},
  };

  const backend: Backend = {
    report: (url) => void (pageUrl = url),
    savePreferences: (preferences) => store.savePreferences(preferences),
    saveDraft: ({ url, draft }) => store.saveDraft(url, draft),
    dropDraft: (id) => store.dropDraft(id),
    crop: async () => [],
    hitTest: async () => undefined,
    exportPicture: needsExtension("A picture"),
    async submit(sending) {
      if (!isHandedOut) copyText(jsonOf(sending));
      isHandedOut = false;
      for (const { id } of sending.notes) store.dropDraft(id);
    },
    act: needsExtension("Answering"),
    callHost: needsExtension("This"),
    createPanel: (onAction) => createInlinePanel(onAction, services),
  };

  addEventListener(OVERLAY_LISTENS, requeueBlurListeners);
  const overlay = startOverlay(backend);
  overlay.setPreferences(store.preferences);
  overlay.setDrafts(store.drafts);
  overlay.setSite({ ...EMPTY_SITE, connection: { state: "none" } });

  return {
    activate: () => overlay.setMode(true),
    deactivate: () => overlay.setMode(false),
    serialize: () => serialize(pageUrl),
    clear: () => overlay.clear(),
    submit() {
      const json = serialize(pageUrl);
      isHandedOut = store.drafts.some(({ url }) => url === pageUrl);
      if (!isHandedOut) return json;
      try {
        copyText(json);
      } catch {
        // Only a click or a key lets a script copy. The caller has the JSON all the same.
        console.warn("annotation-overlay: the notes were returned, but not copied.");
      }
      overlay.submit();
      return json;
    },
  };
}

(globalThis as { __annotationOverlay?: object }).__annotationOverlay ??= start();
