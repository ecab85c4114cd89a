// Handles calls from one overlay, which may act only for its own origin.

import type { AllowedMethod } from "../shared/backend.ts";
import { AppError } from "../shared/errors.ts";
import type { OverlayForWorker, WorkerForOverlay } from "../shared/messages.ts";
import { type Handlers, peerOn } from "../shared/peer.ts";
import type { Site } from "../wire.ts";
import { baselineOf, forgetBaselines, keepBaseline } from "./baselines.ts";
import { type ContentScript, onStarted, onStopped, scripts } from "./content-scripts.ts";
import { database, originOf, type OutboxItem } from "./database.ts";
import { receipt, withdrawNote } from "./delivery.ts";
import { draftsOf, dropDraft, saveDraft } from "./drafts.ts";
import { hitTest, secretsInFrames } from "./frame-hit-test.ts";
import { isInView } from "./hidden-tabs.ts";
import { callHost } from "./host.ts";
import { browserId } from "./identity.ts";
import { recordOtherPages } from "./other-pages.ts";
import { enqueue, outboxLoaded } from "./outbox.ts";
import { panelHandlersFor } from "./serve-frame.ts";
import { refreshSite, shareDrafts, sharePage, shareSite, shareState } from "./sites.ts";
import { TabCapture } from "./tab-capture.ts";
import { openedTabs, tabsLoaded, updateTab } from "./tabs.ts";

const ALLOWED_METHODS = new Set<AllowedMethod>([
  "route",
  "locate",
  "place",
  "openInEditor",
  "prove",
]);

export async function serveOverlay(
  port: chrome.runtime.Port,
  secret: string,
  tab: chrome.tabs.Tab,
  url: string,
): Promise<void> {
  let open = true;
  // Added first, so that the script is unregistered before its pending calls fail.
  port.onDisconnect.addListener(() => {
    open = false;
    if (scripts.get(script.tabId) !== script) return;
    scripts.delete(script.tabId);
    onStopped.emit(script);
  });
  const handlers = Promise.withResolvers<Handlers<WorkerForOverlay>>();
  const overlay = peerOn<OverlayForWorker, WorkerForOverlay>(port, handlers.promise);
  const script: ContentScript = {
    tabId: tab.id!,
    origin: originOf(url),
    secret,
    overlay,
    handlers: handlers.promise,
  };

  const [preferences, drafts] = await Promise.all([
    database.then((db) => db.get("settings", "preferences")),
    draftsOf(script.origin),
    tabsLoaded,
    outboxLoaded,
  ]);
  if (!open) return;
  overlay.notify("start", preferences ?? {}, drafts, openedTabs.get(script.tabId) ?? null);
  handlers.resolve(handlersFor(script, new TabCapture(script, tab.windowId)));
  scripts.set(script.tabId, script);
  shareState(script.origin);
  const page = sharePage(script, url);
  onStarted.emit(script);
  await page;
  await refreshSite(script.origin);
}

function handlersFor(script: ContentScript, capture: TabCapture): Handlers<WorkerForOverlay> {
  const { tabId, origin } = script;
  const own = (url: string) => {
    if (originOf(url) === origin) return url;
    throw new AppError("invalid", `${url} is not of this page's origin.`);
  };
  return {
    report: (tab) => updateTab(tabId, { ...tab, url: own(tab.url) }),
    async savePreferences(preferences) {
      await (await database).put("settings", preferences, "preferences");
    },
    async saveDraft({ url, title, draft, isEdit }) {
      await saveDraft({ url: own(url), title, draft, isEdit });
      await shareDrafts(origin, script);
    },
    keepBaseline: (label, json) => keepBaseline({ ...label, url: own(label.url) }, json),
    // The pages keep their earlier baselines if this fails.
    recordOtherPages: (notes) => void recordOtherPages(script, notes).catch(() => {}),
    baselineOf: (note, url) => baselineOf(note, own(url)),
    async dropDraft(id) {
      const dropped = await (await database).get("drafts", id);
      if (dropped && dropped.isEdit === undefined) void forgetBaselines([id]);
      await dropDraft(id);
      await shareDrafts(origin, script);
    },
    hitTest: (path, at) => hitTest(tabId, path, at),
    captureTab: () => capture.captureTab(),
    isInView: () => isInView(tabId),
    photographCopy: async (id, secrets) =>
      (await isInView(tabId)) ? null : script.overlay.call("photographCopy", id, secrets),
    secretsInFrames: () => secretsInFrames(tabId),
    readShot: (shot) => capture.readShot(shot),
    frame: (shot, framing) => capture.frame(shot, framing),
    async submit(id, pages) {
      const shown = pages.filter((page) => page.inView).flatMap(({ notes }) => notes);
      const screenshot = await capture.overviewOf(shown);
      const tab = { browser: await browserId(), tab: tabId };
      const items = pages.map(({ inView, ...page }, index): OutboxItem => {
        const submission = { ...page, url: own(page.url), id: id + index, tab };
        const picture = inView ? screenshot?.id : undefined;
        return { method: "submit", submission: { ...submission, screenshot: picture } };
      });
      await enqueue(items, screenshot);
      void shareDrafts(origin, script);
    },
    receipt: (ids) => receipt(origin, ids),
    async withdraw(id) {
      const saved = await withdrawNote(origin, id);
      void shareDrafts(origin, script);
      return saved;
    },
    async act(id, note, action) {
      const url = openedTabs.get(tabId)?.url ?? origin;
      await enqueue([{ method: "act", id, note, action, url }]);
      void shareDrafts(origin, script);
    },
    async callHost(method, call) {
      if (!ALLOWED_METHODS.has(method))
        throw new AppError("invalid", `No call is named ${method}.`);
      if ("url" in call) own(String(call.url));
      const answer = await callHost(method, call as never);
      if (method === "route") shareSite(origin, answer as Site);
      return answer;
    },
    servePanel: (service, args) =>
      Reflect.apply(panelHandlersFor(() => script)[service], null, args),
    focusPanel: () => script.frame?.call("takeFocus"),
    showPanel: (panelState) => script.frame?.notify("show", panelState),
  };
}
