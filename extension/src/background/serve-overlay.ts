// Answers one page's overlay, which may speak for its own origin only.

import { randomId } from "../shared/ids.ts";
import type { OverlayForWorker, WorkerForOverlay } from "../shared/messages.ts";
import type { PageMethod } from "../shared/outside.ts";
import { type Handlers, peerOn } from "../shared/peer.ts";
import { Refusal } from "../shared/refusal.ts";
import type { Site } from "../wire.ts";
import { Camera } from "./camera.ts";
import { database, originOf } from "./database.ts";
import { draftsOf, dropDraft, saveDraft } from "./drafts.ts";
import { callHost } from "./host.ts";
import { browserId } from "./identity.ts";
import { outboxLoaded, post } from "./outbox.ts";
import { onPage, onPageGone, type Page, pages } from "./pages.ts";
import { peek } from "./peek.ts";
import { refreshSite, shareDrafts, shareSite, shareState } from "./sites.ts";
import { openedTabs, tabsLoaded, updateTab } from "./tabs.ts";

const PAGE_METHODS = new Set<PageMethod>(["route", "locate", "place", "openInEditor", "prove"]);

export async function serveOverlay(
  port: chrome.runtime.Port,
  secret: string,
  tab: chrome.tabs.Tab,
  url: string,
): Promise<void> {
  let open = true;
  // Added first, so that the page is off the list by the time that its calls fail.
  port.onDisconnect.addListener(() => {
    open = false;
    if (pages.get(page.tabId) !== page) return;
    pages.delete(page.tabId);
    onPageGone.emit(page);
  });
  const handlers = Promise.withResolvers<Handlers<WorkerForOverlay>>();
  const overlay = peerOn<OverlayForWorker, WorkerForOverlay>(port, handlers.promise);
  const page: Page = { tabId: tab.id!, origin: originOf(url), secret, overlay };

  const [preferences, drafts] = await Promise.all([
    database.then((db) => db.get("settings", "preferences")),
    draftsOf(page.origin),
    tabsLoaded,
    outboxLoaded,
  ]);
  if (!open) return;
  const shown = openedTabs.get(page.tabId)?.shown ?? false;
  overlay.tell("start", preferences ?? {}, drafts, shown);
  handlers.resolve(handlersFor(page, new Camera(page.tabId, tab.windowId)));
  pages.set(page.tabId, page);
  shareState(page.origin);
  onPage.emit(page);
  await refreshSite(page.origin);
}

function handlersFor(page: Page, camera: Camera): Handlers<WorkerForOverlay> {
  const { tabId, origin } = page;
  const own = (url: string) => {
    if (originOf(url) === origin) return url;
    throw new Refusal("invalid", `${url} is not of this page's origin.`);
  };
  return {
    report: (url, shown) => updateTab(tabId, own(url), shown),
    async savePreferences(preferences) {
      await (await database).put("settings", preferences, "preferences");
    },
    async saveDraft({ url, draft, isEdit }) {
      await saveDraft({ url: own(url), draft, isEdit });
      await shareDrafts(origin, page);
    },
    async dropDraft(id) {
      await dropDraft(id);
      await shareDrafts(origin, page);
    },
    peek: (path, at) => peek(tabId, path, at),
    shoot: () => camera.shoot(),
    develop: (shot) => camera.develop(shot),
    crop: (shot, areas, viewportWidth) => camera.crop(shot, areas, viewportWidth),
    async submit(id, sending, shot) {
      const base64 = camera.take(shot);
      const screenshot = base64 === undefined ? undefined : { id: randomId(), base64 };
      const tab = { browser: await browserId(), tab: tabId };
      const submission = { ...sending, url: own(sending.url), id, tab, screenshot: screenshot?.id };
      await post({ method: "submit", submission }, screenshot);
      void shareDrafts(origin, page);
    },
    async act(id, note, action) {
      const url = openedTabs.get(tabId)?.url ?? origin;
      await post({ method: "act", id, note, action, url });
      void shareDrafts(origin, page);
    },
    async ask(method, call) {
      if (!PAGE_METHODS.has(method)) throw new Refusal("invalid", `No call is named ${method}.`);
      if ("url" in call) own(String(call.url));
      const answer = await callHost(method, call as never);
      if (method === "route") shareSite(origin, answer as Site);
      return answer;
    },
    showPanel: (scene) => page.frame?.tell("show", scene),
  };
}
