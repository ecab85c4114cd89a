// The service worker: joins the overlays to the native host. Every listener is added at once,
// since the browser wakes the worker only for events that it listened to as it started.

import { paintBadge } from "./badge.ts";
import { forgetBaselines } from "./baselines.ts";
import { follow, press } from "./button.ts";
import { onStopped } from "./content-scripts.ts";
import { deliver } from "./delivery.ts";
import { onDraftCount } from "./drafts.ts";
import { connectHost, host } from "./host.ts";
import { outbox, outboxLoaded, sweep } from "./outbox.ts";
import { acceptPort } from "./ports.ts";
import { answerRequest, waitingMessages } from "./requests.ts";
import { refreshSites, shareNotes, shareOutcome, shareState } from "./sites.ts";
import { recordTabSwitch } from "./tab-capture.ts";
import { announceTabs, forgetTab, recordFocus, tabsLoaded } from "./tabs.ts";

const connect = () => Promise.all([tabsLoaded, outboxLoaded]).then(connectHost);

chrome.action.onClicked.addListener(press);
chrome.runtime.onConnect.addListener(acceptPort);
chrome.runtime.onStartup.addListener(connect);
chrome.tabs.onActivated.addListener(recordTabSwitch);
chrome.tabs.onUpdated.addListener((tabId, { status }, tab) => {
  if (status) void follow(tabId, tab);
});
chrome.tabs.onRemoved.addListener((tabId) => {
  waitingMessages.delete(tabId);
  void tabsLoaded.then(() => forgetTab(tabId));
});
chrome.windows.onFocusChanged.addListener((windowId) => {
  if (windowId !== chrome.windows.WINDOW_ID_NONE) void tabsLoaded.then(recordFocus);
});

// The next page may have loaded before the previous one's disconnect arrives.
onStopped.listen(({ tabId }) =>
  chrome.tabs.get(tabId).then(
    (tab) => follow(tabId, tab),
    () => {},
  ),
);

host.onConnection.listen(() => {
  announceTabs();
  void deliver();
  refreshSites();
  void paintBadge();
});
host.onAgents.listen(refreshSites);
host.onChanged.listen(({ notes, removed }) => {
  shareNotes(notes, removed);
  void paintBadge();
});
host.onRequest.listen(({ id, deadline, request }) => answerRequest(id, deadline, request));

outbox.onQueued.listen(deliver);
outbox.onChanged.listen(shareState);
outbox.onSettled.listen(shareOutcome);
outbox.onChanged.listen(paintBadge);
onDraftCount.listen(paintBadge);
outbox.onSettled.listen(paintBadge);

void connect().then(sweep);
// This drops the expired ones.
void forgetBaselines([]);
