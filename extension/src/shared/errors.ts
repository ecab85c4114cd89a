import type { Failure, FailureCode, Outcome } from "../wire.ts";

/** A failure that can be thrown. Its message gives the cause and the next step. */
export class AppError extends Error implements Failure {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export function hiddenTab(): AppError {
  const advice = "Ask the person to switch to it, or call open_page.";
  const cause = "The tab is not visible, and the browser would not draw it for a picture.";
  return new AppError("hidden", `${cause} ${advice}`);
}

export function failureOf(error: unknown): Failure {
  const code = error instanceof AppError ? error.code : "unavailable";
  return { code, message: error instanceof Error ? error.message : String(error) };
}

/** Runs `work` at once, and wraps its result for the wire. Logs an unexpected error with its stack. */
export async function outcomeOf(name: string, work: () => unknown): Promise<Outcome> {
  try {
    return { ok: (await work()) ?? null };
  } catch (error) {
    if (!(error instanceof AppError)) console.error(`The handler of ${name} threw:`, error);
    return { error: failureOf(error) };
  }
}

/** Calls that await their replies. */
export class PendingCalls {
  #lastId = 0;
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();

  get size(): number {
    return this.#waiting.size;
  }

  /** `send` is given the id that the reply will carry. */
  start(send: (id: number) => void): Promise<unknown> {
    const id = ++this.#lastId;
    const call = Promise.withResolvers();
    this.#waiting.set(id, call);
    try {
      send(id);
    } catch (error) {
      this.settle(id, { error: failureOf(error) });
    }
    return call.promise;
  }

  settle(id: number, outcome: Outcome): void {
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if ("ok" in outcome) call?.resolve(outcome.ok);
    else call?.reject(new AppError(outcome.error.code, outcome.error.message));
  }

  failAll(error: Failure): void {
    for (const id of this.#waiting.keys()) this.settle(id, { error });
  }
}
