// Runs long work in short tasks, so that the page goes on responding.

const SLICE_MS = 20;

/** Work that can pause at each `yield`. */
export type Steps<T> = Generator<void, T, void>;

/** Unlike a timer, a message is not delayed in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => (port1.close(), resolve()));
    port1.start();
    port2.postMessage(null);
  });
}

export function runToEnd<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `then` gets the result too: synchronously, if the work fits in the first slice. */
export async function inSlices<T>(steps: Steps<T>, then?: (result: T) => void): Promise<T> {
  for (let due = performance.now() + SLICE_MS; ;) {
    const step = steps.next();
    if (step.done) return (then?.(step.value), step.value);
    if (performance.now() < due) continue;
    // oxlint-disable-next-line no-await-in-loop -- the pause is the purpose
    await nextTask();
    due = performance.now() + SLICE_MS;
  }
}
