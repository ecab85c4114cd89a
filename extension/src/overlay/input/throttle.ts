/** The pause after each millisecond of work. */
const PAUSE_PER_MS = 20;
const MAX_PAUSE_MS = 50;

/** Runs cheap work at once, and skips frames when it is slow. The latest work always runs. */
export class AdaptiveThrottle {
  #waiting: (() => void) | undefined;
  #timer: number | undefined;
  #freeAt = 0;

  run(work: () => void): void {
    this.cancel();
    this.#waiting = work;
    const wait = this.#freeAt - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.flush(), wait);
    else this.flush();
  }

  flush(): void {
    const [work, start] = [this.#waiting, performance.now()];
    this.cancel();
    work?.();
    this.#freeAt = start + Math.min(MAX_PAUSE_MS, PAUSE_PER_MS * (performance.now() - start));
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#waiting = undefined;
  }
}
