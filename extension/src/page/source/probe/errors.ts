// Tells the overlay of the page's errors while it is open. Its own world cannot hear them.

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

function listen(): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const report = (line: string): void => {
    if (!signal.aborted) emit(window, LOGGED, line);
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

export function reportErrors(): void {
  let stop: (() => void) | undefined;
  addEventListener(LISTEN, (event) => {
    stop?.();
    stop = detailOf(event) === "on" ? listen() : undefined;
  });
}
