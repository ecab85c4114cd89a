// Reports the page's errors to the overlay, whose isolated world cannot see them.

import { detailOf, emit, LISTEN, LOGGED } from "../events.ts";

/** Objects are not spelt out: they may hold a form's values or a session. */
function describe(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  return Object(value) === value ? "{…}" : String(value);
}

function format([first, ...rest]: unknown[]): string {
  const opening = describe(first).replace(/%[csdifoO]/g, (slot) => {
    const value = rest.shift() ?? "";
    return slot === "%c" ? "" : describe(value);
  });
  return [opening, ...rest.map(describe)].join(" ");
}

function listen(onLine: (line: string) => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const report = (line: string): void => {
    if (!signal.aborted) onLine(line);
  };
  const original = console.error;
  const reporting = (...values: unknown[]): void => {
    report(`console.error: ${format(values)}`);
    original.apply(console, values);
  };
  console.error = reporting;
  addEventListener("error", (event) => report(event.message), { signal });
  addEventListener(
    "unhandledrejection",
    (event) => report(`Unhandled rejection: ${describe(event.reason)}`),
    { signal },
  );
  return () => {
    listening.abort();
    if (console.error === reporting) console.error = original;
  };
}

const notify = (line: string): void => void emit(window, LOGGED, line);

/** How long errors from a page's start are kept for an overlay that has yet to ask. */
const BACKLOG_MS = 10_000;

export function reportErrors(): void {
  const backlog: string[] = [];
  const stopBacklog = listen((line) => backlog.length < 20 && backlog.push(line));
  setTimeout(stopBacklog, BACKLOG_MS);
  let stop: (() => void) | undefined = stopBacklog;
  addEventListener(LISTEN, (event) => {
    stop?.();
    stop = detailOf(event) === "on" ? listen(notify) : undefined;
    if (stop) backlog.splice(0).forEach(notify);
  });
}
