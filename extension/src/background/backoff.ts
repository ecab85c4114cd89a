const FIRST_MS = 100;
/** Under 30 s, after which the browser stops an idle service worker. */
const MAX_MS = 20_000;

/** Runs `retry` later, waiting twice as long each time until it is reset. */
export class Backoff {
  #delay = FIRST_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private retry: () => void) {}

  schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.retry, this.#delay);
    this.#delay = Math.min(this.#delay * 2, MAX_MS);
  }

  reset(): void {
    clearTimeout(this.#timer);
    this.#delay = FIRST_MS;
  }
}
