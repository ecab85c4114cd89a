import type { Note } from "../wire.ts";

/** A sent note's status, as the user sees it. */
export type DisplayStatus = "sent" | "seen" | "working" | "question" | "resolved" | "dismissed";

export const isOpen = ({ status }: Note): boolean =>
  status === "pending" || status === "acknowledged";

export function displayStatusOf(note: Note): DisplayStatus {
  if (note.status === "accepted") return "resolved";
  // A progress message neither asks a question nor withdraws one.
  const last = note.thread.findLast(
    ({ role, kind, question = true }) => question || role !== "agent" || kind !== "reply",
  );
  if (last?.role === "agent" && last.kind === "reply") return "question";
  if (note.status === "resolved" || note.status === "dismissed") return note.status;
  if (note.status === "acknowledged") return "working";
  return note.seen ? "seen" : "sent";
}
