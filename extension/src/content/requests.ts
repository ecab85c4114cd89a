// The page's answers to agents.

import { capturePage } from "../check/capture.ts";
import { inspect } from "../check/inspect.ts";
import type { PageRequest } from "../shared/messages.ts";
import type { Overlay, Studio } from "../shared/outside.ts";
import type { BrowserAnswers } from "../wire.ts";

export async function answer(
  request: PageRequest,
  overlay: Overlay,
  studio: Studio,
): Promise<BrowserAnswers[PageRequest["method"]]> {
  switch (request.method) {
    case "setMode":
      overlay.setMode(request.enabled, request.message ?? undefined);
      return { enabled: overlay.shown, tabUrl: studio.url };
    case "capture":
      return capturePage(request, studio);
    case "inspect":
      return inspect(request.note, studio, { reloadRefused: request.reload });
  }
}
