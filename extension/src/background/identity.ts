import { randomId } from "../shared/ids.ts";
import type { BrowserId } from "../wire.ts";

let id: Promise<BrowserId> | undefined;

/** Lasts as long as tab ids do: until the browser closes. */
export function browserId(): Promise<BrowserId> {
  id ??= chrome.storage.session.get({ browser: randomId() }).then(async (stored) => {
    await chrome.storage.session.set(stored);
    return stored.browser as BrowserId;
  });
  return id;
}

export function browserName(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  if (!userAgentData) return "Firefox";
  const own = userAgentData.brands.find(({ brand }) => !/Chromium|Not.A.Brand/.test(brand));
  return own?.brand ?? "Chromium";
}

export function ownBuild(): string {
  const { version, version_name } = chrome.runtime.getManifest();
  return version_name ?? version;
}
