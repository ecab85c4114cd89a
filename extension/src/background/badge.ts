// The extension's badge: what awaits the user, or else the open and unsent notes.

import { counted } from "../shared/text.ts";
import { countDrafts } from "./drafts.ts";
import { host } from "./host.ts";
import { queuedNotes, undelivered } from "./outbox.ts";

const TITLE = "Annotate this page";
const COLORS = { open: "#4f46e5", question: "#b45309", toCheck: "#15803d", down: "#6b7280" };

export async function paintBadge(): Promise<void> {
  const drafts = await countDrafts();
  const { questions, toCheck, open } = host.counts;
  const unsent = drafts + queuedNotes().length;
  const down = host.connection.state === "down" && host.connection.reason;
  const problem = down || undelivered()?.cause;

  let [text, color] = [short(open + unsent), problem ? COLORS.down : COLORS.open];
  if (toCheck) [text, color] = [`${short(toCheck)}✓`, COLORS.toCheck];
  if (questions) [text, color] = [`${short(questions + toCheck)}?`, COLORS.question];
  const summary = [
    questions && counted(questions, "question"),
    toCheck && `${toCheck} to check`,
    open && `${open} open`,
    unsent && `${unsent} not sent`,
  ].filter(Boolean);
  const hint = summary.length > 0 && "Press on their site to see the pins.";
  const title = [TITLE, summary.join(", "), hint, problem].filter(Boolean).join("\n");

  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setBadgeTextColor({ color: "#fff" });
  void chrome.action.setTitle({ title });
}

/** Shows a notice on one tab's icon, until it navigates or `clearNotice` is called. */
export async function showNotice(tabId: number, title: string): Promise<void> {
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: "!" }),
    chrome.action.setTitle({ tabId, title }),
  ]);
}

export async function clearNotice(tabId: number): Promise<void> {
  if ((await chrome.action.getBadgeText({ tabId })) !== "!") return;
  // Null, which the typings omit, restores the default badge, as an empty title does its own.
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: null as never }),
    chrome.action.setTitle({ tabId, title: "" }),
  ]);
}

function short(count: number): string {
  return count > 99 ? "99+" : String(count || "");
}
