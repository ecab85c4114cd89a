import type { Note } from "../wire.ts";

/** A sent note's status, as the user sees it. */
export type DisplayStatus = "sent" | "seen" | "working" | "question" | "resolved" | "dismissed";

export function displayStatusOf(note: Note): DisplayStatus {
  if (note.status === "dismissed") return "dismissed";
  if (note.status === "resolved" || note.status === "accepted") return "resolved";
  const last = note.thread.at(-1);
  if (last?.role === "agent" && last.kind === "reply") return "question";
  if (note.status === "acknowledged") return "working";
  return note.seen ? "seen" : "sent";
}
