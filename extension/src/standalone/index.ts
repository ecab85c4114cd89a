// The overlay as one script for any page, without the extension: no frame, no pictures, no agent.
// It runs in the page's own world, so it keeps nothing from the page.

import { startOverlay } from "../overlay/index.ts";
import { GATE_LISTENS, requeueBlurListeners } from "../page/blur.ts";
import { createInlinePanel } from "../panel/inline.tsx";
import { copyText } from "../shared/clipboard.ts";
import { randomId } from "../shared/ids.ts";
import { EMPTY_SITE, type Outside, type Sending } from "../shared/outside.ts";
import type { PanelServices } from "../shared/panel.ts";
import { Refusal } from "../shared/refusal.ts";
import type { Submission } from "../wire.ts";
import { markdownOf } from "./markdown.ts";
import { Shelf } from "./shelf.ts";

export interface StandaloneApi {
  activate(): void;
  deactivate(): void;
  /** This page's notes as JSON, which `annotation-overlay import -` takes. */
  serialize(): string;
  clear(): void;
  /** Returns the same JSON, copies it, and puts the notes and the toolbar away. */
  submit(): string;
}

const needsExtension = (what: string) => (): Promise<never> =>
  Promise.reject(new Refusal("unavailable", `${what} needs the browser extension.`));

function start(): StandaloneApi {
  const shelf = new Shelf();
  let route = location.href;
  let isHandedOut = false;

  function jsonOf(sending: Sending): string {
    const ids = sending.notes.flatMap(({ references }) => references);
    const pictures = ids.map((id) => ({ id, base64: shelf.picture(id) }));
    const submission: Submission = { id: randomId(), ...sending, pictures };
    return JSON.stringify(submission, (_key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
  }

  function serialize(url: string): string {
    const notes = shelf.drafts.filter((saved) => saved.url === url).map(({ draft }) => draft);
    return jsonOf({ url, title: document.title, live: false, notes });
  }

  const services: PanelServices = {
    picture: async (id) => `data:image/png;base64,${shelf.picture(id)}`,
    keepPicture: async (base64) => shelf.keepPicture(base64),
    render: async (format, urls) =>
      format === "json" ? serialize(urls[0] ?? route) : markdownOf(urls, shelf.drafts),
    recall: async () => "",
    remember() {},
  };

  const outside: Outside = {
    report: (url) => void (route = url),
    savePreferences: (preferences) => shelf.savePreferences(preferences),
    saveDraft: ({ url, draft }) => shelf.saveDraft(url, draft),
    dropDraft: (id) => shelf.dropDraft(id),
    crop: async () => [],
    peek: async () => undefined,
    exportPicture: needsExtension("A picture"),
    async submit(sending) {
      if (!isHandedOut) copyText(jsonOf(sending));
      isHandedOut = false;
      for (const { id } of sending.notes) shelf.dropDraft(id);
    },
    act: needsExtension("Answering"),
    ask: needsExtension("This"),
    createPanel: (onAction) => createInlinePanel(onAction, services),
  };

  addEventListener(GATE_LISTENS, requeueBlurListeners);
  const overlay = startOverlay(outside);
  overlay.setPreferences(shelf.preferences);
  overlay.setDrafts(shelf.drafts);
  overlay.setSite({ ...EMPTY_SITE, link: { state: "none" } });

  return {
    activate: () => overlay.setMode(true),
    deactivate: () => overlay.setMode(false),
    serialize: () => serialize(route),
    clear: () => overlay.clear(),
    submit() {
      const json = serialize(route);
      isHandedOut = shelf.drafts.some(({ url }) => url === route);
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

(globalThis as { __annotationOverlay?: StandaloneApi }).__annotationOverlay ??= start();
