// Joins one page's overlay to the service worker.

import { capturePage } from "../check/capture.ts";
import { DeferredChecks } from "../check/deferred.ts";
import { watchEdits } from "../check/edits.ts";
import { inspect } from "../check/inspect.ts";
import { whyNotDisturb } from "../check/manners.ts";
import { startOverlay } from "../overlay/index.ts";
import { problems, watchProblems } from "../page/context/problems.ts";
import { download } from "../shared/download.ts";
import { randomId } from "../shared/ids.ts";
import type { OverlayForWorker, ShotId, WorkerForOverlay } from "../shared/messages.ts";
import type { Outside, Overlay, Studio } from "../shared/outside.ts";
import { connectToWorker, type Peer } from "../shared/peer.ts";
import { failureOf } from "../shared/refusal.ts";
import { FramedPanel } from "./framed-panel.ts";
import { Photographer } from "./photographer.ts";
import { SiteMirror } from "./site.ts";

export function startSession(onEnd: () => void): void {
  const secret = randomId() + randomId() + randomId();
  const stopWatchingEdits = watchEdits();
  const deferred = new DeferredChecks(
    () => studioUntil(Infinity),
    (note, inspection) => outside.ask("prove", { note, inspection }),
  );
  const site = new SiteMirror((state) => {
    overlay.setSite(state);
    deferred.update(state.notes);
  });
  let panel: FramedPanel | undefined;
  let started = false;
  let route = location.href;
  // In the back-forward cache a page misses what becomes of its drafts.
  let wasCached = false;
  addEventListener("pageshow", (event) => (wasCached = event.isTrusted && event.persisted));

  const worker: Peer<WorkerForOverlay> = connectToWorker<WorkerForOverlay, OverlayForWorker>(
    `overlay:${secret}`,
    {
      start(preferences, drafts, shown) {
        if (wasCached) overlay.setDrafts(drafts);
        wasCached = false;
        // On a later connection the overlay knows better than the restarted worker.
        if (started) return worker.tell("report", route, overlay.shown);
        started = true;
        overlay.setPreferences(preferences);
        overlay.setDrafts(drafts);
        if (shown) overlay.setMode(true);
      },
      setDrafts: (drafts) => overlay.setDrafts(drafts),
      changeSite: (change) => site.change(change),
      changeNotes: (notes, removed) => site.changeNotes(notes, removed),
      warn: (message, note) => overlay.warn(message, note),
      toggle: () => overlay.setMode(!overlay.shown),
      mayReload: (url) => url === route && whyNotDisturb(overlay.busy) === undefined,
      answer(request, deadline) {
        const studio = studioUntil(deadline);
        if (request.method === "capture") return capturePage(request, studio);
        if (request.method === "inspect")
          return inspect(request.note, studio, { reloadRefused: request.reload });
        overlay.setMode(request.enabled, request.message ?? undefined);
        return { enabled: overlay.shown, tabUrl: route };
      },
      hearPanel: (event) => panel?.hear(event),
    },
    () => {
      stopWatchingEdits();
      deferred.update([]);
      overlay.destroy();
      onEnd();
    },
  );
  const photographer = new Photographer(worker, (keep) => overlay.conceal(keep));
  const develop = (shot: ShotId) => worker.call("develop", shot);

  const studioUntil = (deadline: number): Studio => ({
    deadline,
    get busy() {
      return overlay.busy;
    },
    get url() {
      return route;
    },
    whyNotDisturb: () => whyNotDisturb(overlay.busy),
    problems() {
      // Just after a reload, the overlay may not have asked for the page's errors yet.
      watchProblems(true);
      return problems();
    },
    photograph: (measure) =>
      photographer.take("page", measure, async (shot, measured) => ({
        base64: await develop(shot),
        measured,
      })),
  });

  const outside: Outside = {
    report(url, shown) {
      route = url;
      worker.tell("report", url, shown);
    },
    savePreferences: (preferences) => worker.tell("savePreferences", preferences),
    saveDraft(saved) {
      return worker.call("saveDraft", saved).catch((error: unknown) => {
        overlay.warn(`This draft will not survive a reload. ${failureOf(error).message}`);
      });
    },
    dropDraft: (id) => worker.tell("dropDraft", id),
    crop: (measure) =>
      photographer
        .take("nothing", measure, (shot, areas) => worker.call("crop", shot, areas, innerWidth))
        .catch(() => []),
    peek: (path, at) => worker.call("peek", path, at).catch(() => undefined),
    async exportPicture() {
      const base64 = await photographer.take("marks", () => {}, develop);
      download("annotations.png", Uint8Array.fromBase64(base64), "image/png");
    },
    async submit(sending) {
      let sent: Promise<void> | undefined;
      const send = (shot: ShotId | null) =>
        void (sent = worker.call("submit", randomId(), sending, shot));
      // The words matter more than the picture.
      await photographer.take("marks", () => {}, send).catch(() => send(null));
      await sent;
    },
    act: (note, action) => worker.call("act", randomId(), note, action),
    ask: (method, call) => worker.call("ask", method, call) as Promise<never>,
    createPanel(onAction) {
      panel = new FramedPanel(secret, (scene) => worker.tell("showPanel", scene), onAction);
      return panel;
    },
  };
  const overlay: Overlay = startOverlay(outside);
}
