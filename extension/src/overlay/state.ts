// All that the overlay shows follows from this state and the notebook.

import { EMPTY_SITE, type SiteState } from "../shared/outside.ts";
import { MARK_COLORS, type Theme } from "../shared/theme.ts";
import type { MarkKind, NoteId, Point } from "../wire.ts";
import { currentRoute } from "./route.ts";

/** What the panel shows. */
export type Card = { kind: "note"; id: NoteId; reviewing?: boolean } | { kind: "list" | "picker" };

export class State {
  /** Whether the toolbar is shown. Sent pins and the review pill do not need it. */
  shown = false;
  /** Whether the page gets the pointer and the keys although the toolbar is shown. */
  browsing = false;
  frozen = false;
  help = false;
  sending = false;
  /** Whether the person put the pins and the pill away. An agent's news brings them back. */
  quiet = false;
  tool: MarkKind = "select";
  color: string = MARK_COLORS[0].value;
  live = false;
  /** The toolbar's place, from 0 to 1 across the room that it has. */
  dock: Point = { x: 0.5, y: 1 };
  theme: Theme = "light";
  url = currentRoute();
  site: SiteState = EMPTY_SITE;
  card: Card | undefined;
  /** The note last made or touched, on which keys act. */
  current: NoteId | undefined;
  /** The agent's question. */
  question: string | undefined;
  toast: { text: string; bad?: boolean } | undefined;

  #watchers: (() => void)[] = [];
  #due = false;

  get marking(): boolean {
    return this.shown && !this.browsing;
  }

  get openNote(): NoteId | undefined {
    return this.card?.kind === "note" ? this.card.id : undefined;
  }

  /** Watchers run once for any number of changes, before the next event. */
  set(change: Partial<State> = {}): void {
    Object.assign(this, change);
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      for (const watcher of this.#watchers) watcher();
    });
  }

  watch(watcher: () => void): void {
    this.#watchers.push(watcher);
  }

  /** Calls back when one value has changed. */
  on<T>(read: () => T, react: (value: T) => void): void {
    let last = read();
    this.watch(() => {
      if (last !== read()) react((last = read()));
    });
  }

  warn(problem: unknown): void {
    const text = problem instanceof Error ? problem.message : String(problem);
    this.set({ toast: { text, bad: true } });
  }
}
