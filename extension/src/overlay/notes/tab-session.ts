// Carries the toolbar and the open card over to the tab's next page: after a reload, and when the
// review goes to a note's page.

import type { Backend, NoteCard, TabState } from "../../shared/backend.ts";
import { isSamePath } from "../../shared/page-path.ts";
import type { State } from "../state.ts";
import type { Cards } from "./cards.ts";
import type { NoteStore } from "./store.ts";

export class TabSession {
  /** The last page's card until its note has arrived, and the keys typed for it. */
  #awaited: { card: NoteCard; keys: KeyboardEvent[] } | undefined;

  constructor(
    private state: State,
    private store: NoteStore,
    private cards: Cards,
    private backend: Pick<Backend, "report">,
  ) {}

  resume(last: TabState | null, keys: KeyboardEvent[]): void {
    const { state } = this;
    if (last?.shown) state.setShown(true);
    if (last?.card && (last.card.navigating || isSamePath(last.url, state.url)))
      this.#awaited = { card: last.card, keys };
    this.#reopen();
    state.watch(() => this.#reopen());
    state.on(["url", "shown", "card"], () => this.#report());
    this.#report();
  }

  /** Keeps a key for the card that is about to come back, so that it is not taken for a command. */
  holdKey(event: KeyboardEvent): boolean {
    const { key, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey || !/^(.|Backspace|Delete|Enter)$/u.test(key)) return false;
    return Boolean(this.#awaited?.keys.push(event));
  }

  /** The user has turned to something else. */
  forgetCard(): void {
    if (!this.#awaited) return;
    this.#awaited = undefined;
    this.#report();
  }

  #reopen(): void {
    if (!this.#awaited) return;
    const { card, keys } = this.#awaited;
    const { isComplete, connection } = this.state.site;
    if (this.state.card) return this.forgetCard();
    if (this.store.pageNote(card.id)) {
      this.#awaited = undefined;
      this.cards.reopen(card);
      // An Enter that was typed blind must not send half a comment.
      for (const key of keys) if (key.key !== "Enter" || key.shiftKey) this.cards.typeAhead(key);
    } else if (isComplete || /down|none/.test(connection.state)) this.forgetCard();
  }

  #report(): void {
    const { url, shown, card: open } = this.state;
    const card = open?.kind === "note" ? open : this.#awaited?.card;
    const target = open?.kind === "note" && open.navigating && this.store.pageNote(open.id)?.url;
    void this.backend.report({ url, shown, card }).then(() => {
      // Only now is the next page sure to find the card.
      if (target && this.state.card === open) location.assign(target);
    });
  }
}
