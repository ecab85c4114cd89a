import type { WorkerForOverlay } from "../shared/messages.ts";
import type { Peer } from "../shared/peer.ts";
import type { Loaded } from "./reader.ts";

/** Where the second script leaves itself for the first, in the isolated world. */
export const READER = Symbol.for("annotation-overlay.reader");

/** Gives the function that loads the second script, once. A failure is tried again. */
export function readerLoader(worker: Peer<WorkerForOverlay>): () => Promise<Loaded> {
  let loading: Promise<Loaded> | undefined;
  return () =>
    (loading ??= worker.call("loadReader").then(
      () => Reflect.get(globalThis, READER),
      (error: unknown) => {
        loading = undefined;
        throw error;
      },
    ));
}
