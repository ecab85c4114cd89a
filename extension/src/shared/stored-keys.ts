// The user's keys, in the extension's storage. Every open overlay follows a change at once.

import { type CustomKeys, setCustomKeys } from "./shortcuts.ts";

export function followStoredKeys(): void {
  const load = async (): Promise<void> => {
    const { keys = {} } = await chrome.storage.local.get<{ keys?: CustomKeys }>("keys");
    setCustomKeys(keys);
  };
  chrome.storage.local.onChanged.addListener(({ keys }) => keys && void load());
  void load();
}

export function storeKeys(keys: CustomKeys): void {
  setCustomKeys(keys);
  void chrome.storage.local.set({ keys });
}
