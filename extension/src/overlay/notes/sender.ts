// Submit, and the live switch.

import { problems } from "../../page/context/problems.ts";
import { createQueue } from "../../shared/async.ts";
import type { Backend } from "../../shared/backend.ts";
import { counted } from "../../shared/text.ts";
import type { NoteId } from "../../wire.ts";
import type { State } from "../state.ts";
import type { MarkEditor } from "./mark-editor.ts";
import type { NoteStore } from "./store.ts";

export class Sender {
  /** One submission at a time, so that no note is in two. */
  #enqueue = createQueue();

  constructor(
    private state: State,
    private store: NoteStore,
    private editor: Pick<MarkEditor, "finished">,
    private backend: Pick<Backend, "submit">,
  ) {}

  /** Sends this page's drafts, and hides the toolbar. */
  async submit(): Promise<void> {
    const ids = this.store.drafts.map(({ id }) => id);

    this.state.beginSubmit();
    const isSent = await this.#send(ids, false);
    this.state.endSubmit();
    if (!isSent) return;
    this.state.setShown(false);
    this.state.setPinsHidden(false);
    this.state.showToast(this.#receipt(ids));
  }

  sendLive(id: NoteId): void {
    void this.#send([id], true);
  }

  #send(ids: NoteId[], live: boolean): Promise<boolean> {
    const { url } = this.state;
    const unlock = this.store.lock(ids);
    const send = async (): Promise<boolean> => {
      await this.editor.finished();
      const notes = this.store.saved
        .filter(({ draft }) => ids.includes(draft.id))
        .map(({ draft }) => ({
          ...draft,
          console: [...new Set([...draft.console, ...problems()])],
        }));

      if (notes.length) await this.backend.submit({ url, title: document.title, live, notes });
      this.store.markSent(url, notes);
      return true;
    };
    return this.#enqueue(send)
      .catch((error) => (this.state.warn(error), false))
      .finally(unlock);
  }

  #receipt(ids: NoteId[]): string {
    const { connection, route } = this.state.site;
    const notes = counted(ids.length, "note");
    if (connection.state === "none") return `Handed over ${notes} as JSON`;
    return connection.state === "connected" && route.agents.length
      ? `Sent ${notes}`
      : `Saved ${notes} for when an agent connects`;
  }
}
