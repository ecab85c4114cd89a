import type { Reader } from "../page/reader.ts";
import type { Outside } from "../shared/outside.ts";
import type { State } from "./state.ts";

/** The page's reader, which comes after the toolbar. No mark is made or followed before it has. */
export class Reading {
  loaded: Reader | undefined;

  constructor(
    private readonly state: State,
    private readonly outside: Outside,
  ) {}

  /** For code that has a mark in hand. */
  get reader(): Reader {
    return this.loaded!;
  }

  /** Runs `work` with the reader loaded: at once, if it is. */
  load(work?: () => void, onFailure?: () => void): void {
    if (this.loaded) return work?.();
    this.outside.loadReader().then(
      (reader) => {
        this.loaded = reader;
        this.state.set();
        work?.();
      },
      (error: unknown) => {
        this.state.warn(error);
        onFailure?.();
      },
    );
  }
}
