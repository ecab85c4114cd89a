// Which tabs and origins the user has opened to the overlay.

import type { TabState } from "../shared/backend.ts";
import type { OpenedTab } from "../wire.ts";
import { database, originOf } from "./database.ts";
import { host, sendToHost } from "./host.ts";

export type TabRecord = OpenedTab & TabState;

export const openedTabs = new Map<number, TabRecord>();
export const openedOrigins = new Set<string>();
let focusedAt = 0;

export const tabsLoaded = (async () => {
  const [stored, origins] = await Promise.all([
    chrome.storage.session.get<{ tabs?: TabRecord[]; focusedAt?: number }>(),
    database.then((db) => db.getAllKeys("origins")),
  ]);
  for (const tab of stored.tabs ?? []) openedTabs.set(tab.id, tab);
  for (const origin of origins) openedOrigins.add(origin);
  focusedAt = stored.focusedAt ?? Date.now();
})();

/**
 * The browser shows a tab's address only where the extension has permission. The optional
 * permission covers every site, so the origin must also be one that the user has opened.
 */
export function mayAccess(tab: chrome.tabs.Tab): boolean {
  return Boolean(tab.url) && openedOrigins.has(originOf(tab.url!));
}

export async function allowOrigin(origin: string): Promise<void> {
  if (openedOrigins.has(origin)) return;
  openedOrigins.add(origin);
  await (await database).put("origins", true, origin);
}

export async function forgetOrigin(origin: string): Promise<void> {
  openedOrigins.delete(origin);
  for (const { id, url } of openedTabs.values()) if (originOf(url) === origin) forgetTab(id);
  await (await database).delete("origins", origin);
}

/** Records a tab as the latest opened. */
export function openTab(id: number, url: string, shown: boolean): void {
  const known = openedTabs.get(id);
  openedTabs.set(id, {
    id,
    url,
    ...known,
    shown: shown || Boolean(known?.shown),
    openedAt: Date.now(),
  });
  save();
}

export function updateTab(id: number, { url, shown, card, isDraft, keys }: TabState): void {
  const known = openedTabs.get(id);
  if (!known) return;
  openedTabs.set(id, { ...known, url, shown, card, isDraft, keys });
  if (known.url === url) remember();
  else save();
}

export function forgetTab(id: number): void {
  if (openedTabs.delete(id)) save();
}

export function recordFocus(): void {
  focusedAt = Date.now();
  save();
}

export function announceTabs(): void {
  if (host.connection.state !== "connected") return;
  const tabs = [...openedTabs.values()].map(({ id, url, openedAt }) => ({ id, url, openedAt }));
  sendToHost({ type: "tabs", tabs, focusedAt });
}

function remember(): void {
  void chrome.storage.session.set({ tabs: [...openedTabs.values()], focusedAt });
}

function save(): void {
  remember();
  announceTabs();
}
