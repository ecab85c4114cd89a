// Console errors and failed requests, from when the overlay opened.

import { EARLIER_LINES } from "../../wire.ts";
import { detailOf, emit, LISTEN, LOGGED } from "../source/events.ts";
import { isSecretName } from "../text.ts";
import { oneLine, withoutSecrets } from "./public.ts";

const MAX_LINES = 20;
const URL_IN_TEXT = /[^\s"'<>]*[/?][^\s"'<>]+/g;
const NAMED_VALUE =
  /(?<=([\w-]+)["']?\s?[:=]\s?["']?)(?:basic |bearer )?[^\s,"'&:=]+=*(?![^\s,"'&])/gi;
const BEARER_OR_CARD = /(?<=bearer )\S+|\b(\d[ -]?){12,18}\d\b/gi;

/** With when each was last logged, by `performance.now()`. */
const lines = new Map<string, number>();
let hasDropped = false;
let stop: (() => void) | undefined;

function record(text: string): void {
  const safe = text
    .slice(0, 2000)
    .replace(URL_IN_TEXT, withoutSecrets)
    .replace(NAMED_VALUE, (value, name: string) =>
      isSecretName(name) || /key|auth|cookie|session/i.test(name) ? "…" : value,
    )
    .replace(BEARER_OR_CARD, "…");
  const line = oneLine(safe, 300);
  lines.delete(line);
  lines.set(line, performance.now());
  if (lines.size > MAX_LINES) hasDropped = lines.delete([...lines.keys()][0]!);
}

function recordRequests(entries: PerformanceObserverEntryList): void {
  for (const entry of entries.getEntries() as PerformanceResourceTiming[]) {
    const status = entry.responseStatus;
    if (/__nextjs_source-map|\.map$/.test(entry.name)) continue;
    if (status >= 400) record(`HTTP ${status}: ${entry.name}`);
    // Pictures and scripts from other origins hide their status, so 0 says nothing of them.
    else if (status === 0 && /^(fetch|xmlhttp)/.test(entry.initiatorType)) {
      record(`No readable response: ${entry.name}`);
    }
  }
}

/** Call with `true` while the overlay is open or a sent note may be verified. */
export function watchProblems(watching: boolean): void {
  if (watching === Boolean(stop)) return;
  stop?.();
  stop = undefined;
  if (!watching) return;

  lines.clear();
  hasDropped = false;
  const handle = (event: Event): void => record(detailOf(event));
  const requests = new PerformanceObserver(recordRequests);
  addEventListener(LOGGED, handle);
  emit(window, LISTEN, "on");
  requests.observe({ type: "resource" });
  stop = () => {
    emit(window, LISTEN, "off");
    removeEventListener(LOGGED, handle);
    requests.disconnect();
  };
}

/** The lines for a note's `console`, oldest first. */
export function problems(since = 0): string[] {
  const recent = [...lines].filter(([, at]) => at >= since).map(([line]) => line);
  return hasDropped && since === 0 ? [EARLIER_LINES, ...recent] : recent;
}
