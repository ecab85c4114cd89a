import { database } from "./database.ts";
import { ownBuild } from "./identity.ts";

/**
 * Reloads the extension when the host carries another build, since `install` has then replaced its
 * files. If that does not help, as for a copy loaded from elsewhere, it is not tried again.
 */
export async function reloadOnceFor(build: string): Promise<void> {
  if (build === ownBuild()) return;
  const db = await database;
  if ((await db.get("settings", "reloadedFor")) === build) return;
  await db.put("settings", build, "reloadedFor");
  chrome.runtime.reload();
}
