export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

/** Returns a function that runs its jobs one at a time, in order, whether or not they fail. */
export function createQueue(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => (last = last.then(job, job)) as Promise<never>;
}

/** Returns a function that runs `work` in a microtask, once for any number of calls. */
export function coalesce(work: () => void): () => void {
  let isDue = false;
  return () => {
    if (!isDue) queueMicrotask(() => ((isDue = false), work()));
    isDue = true;
  };
}
