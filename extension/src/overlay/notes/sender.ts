// Submit, and the live switch.

import { problems } from "../../page/context/problems.ts";
import { counted } from "../../shared/words.ts";
import type { NoteId } from "../../wire.ts";
import type { Parts } from "../parts.ts";
import type { Marker } from "./marker.ts";

export class Sender {
  /** One sending at a time, so that no note is in two of them. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly parts: Parts,
    private readonly marker: Marker,
  ) {}

  /** Sends this page's drafts, and puts the toolbar away. */
  async submit(): Promise<void> {
    const { state, notebook } = this.parts;
    const ids = notebook.drafts.map(({ id }) => id);

    state.set({ sending: true, card: undefined, help: false });
    const isSent = await this.#send(ids, false);
    state.set({ sending: false });
    if (isSent) state.set({ shown: false, quiet: false, toast: { text: this.#receipt(ids) } });
  }

  sendLive(id: NoteId): void {
    void this.#send([id], true);
  }

  #send(ids: NoteId[], live: boolean): Promise<boolean> {
    const { state, notebook, outside } = this.parts;
    const { url } = state;
    const unseal = notebook.seal(ids);
    const send = async (): Promise<boolean> => {
      await this.marker.finished();
      const notes = notebook.saved
        .filter(({ draft }) => ids.includes(draft.id))
        .map(({ draft }) => ({
          ...draft,
          console: [...new Set([...draft.console, ...problems()])],
        }));

      if (notes.length) await outside.submit({ url, title: document.title, live, notes });
      notebook.handOver(url, notes);
      return true;
    };
    return (this.#turn = this.#turn
      .then(send)
      .catch((error) => (state.warn(error), false))
      .finally(unseal));
  }

  #receipt(ids: NoteId[]): string {
    const { link, route } = this.parts.state.site;
    const notes = counted(ids.length, "note");
    if (link.state === "none") return `Handed over ${notes} as JSON`;
    return link.state === "connected" && route.agents.length
      ? `Sent ${notes}`
      : `Saved ${notes} for when an agent connects`;
  }
}
