// Submit, and the live switch.

import { problems } from "../../page/context/problems.ts";
import { createQueue } from "../../shared/async.ts";
import type { Outside } from "../../shared/outside.ts";
import { counted } from "../../shared/words.ts";
import type { NoteId } from "../../wire.ts";
import type { State } from "../state.ts";
import type { Marker } from "./marker.ts";
import type { Notebook } from "./notebook.ts";

export class Sender {
  /** One sending at a time, so that no note is in two of them. */
  #inTurn = createQueue();

  constructor(
    private readonly state: State,
    private readonly notebook: Notebook,
    private readonly marker: Pick<Marker, "finished">,
    private readonly outside: Pick<Outside, "submit">,
  ) {}

  /** Sends this page's drafts, and puts the toolbar away. */
  async submit(): Promise<void> {
    const ids = this.notebook.drafts.map(({ id }) => id);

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
    const unseal = this.notebook.seal(ids);
    const send = async (): Promise<boolean> => {
      await this.marker.finished();
      const notes = this.notebook.saved
        .filter(({ draft }) => ids.includes(draft.id))
        .map(({ draft }) => ({
          ...draft,
          console: [...new Set([...draft.console, ...problems()])],
        }));

      if (notes.length) await this.outside.submit({ url, title: document.title, live, notes });
      this.notebook.handOver(url, notes);
      return true;
    };
    return this.#inTurn(send)
      .catch((error) => (this.state.warn(error), false))
      .finally(unseal);
  }

  #receipt(ids: NoteId[]): string {
    const { link, route } = this.state.site;
    const notes = counted(ids.length, "note");
    if (link.state === "none") return `Handed over ${notes} as JSON`;
    return link.state === "connected" && route.agents.length
      ? `Sent ${notes}`
      : `Saved ${notes} for when an agent connects`;
  }
}
