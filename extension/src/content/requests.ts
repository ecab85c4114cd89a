// The page's answers to agents.

import type { PageRequest } from "../shared/messages.ts";
import type { Overlay, Studio } from "../shared/outside.ts";
import type { BrowserAnswers } from "../wire.ts";
import type { Loaded } from "./reader.ts";

export async function answer(
  request: PageRequest,
  overlay: Overlay,
  studio: Studio,
  loadReader: () => Promise<Loaded>,
): Promise<BrowserAnswers[PageRequest["method"]]> {
  switch (request.method) {
    case "setMode":
      overlay.setMode(request.enabled, request.message ?? undefined);
      return { enabled: overlay.shown, tabUrl: studio.url };
    case "capture":
      return (await loadReader()).capturePage(request, studio);
    case "inspect":
      return (await loadReader()).inspect(request.note, studio, { reloadRefused: request.reload });
  }
}
