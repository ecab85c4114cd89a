// What a card learns of its element's code after it opens: where it is, and what else it makes.

import { lookAlikes } from "../../page/alike.ts";
import { framesNow } from "../../page/source/index.ts";
import { madeBySameCode } from "../../page/source/same-code.ts";
import type { Backend } from "../../shared/backend.ts";
import { inSlices } from "../../shared/slices.ts";
import type { Location, MarkedElement, NoteId } from "../../wire.ts";
import type { PageNote } from "../notes/store.ts";
import type { State } from "../state.ts";

export class CodeLookup {
  location: Location | undefined;
  /** With `step`, they are those that the code at that step of the chain makes. */
  alike: { elements: Element[]; step?: number } | undefined;
  #hasComponents: boolean | undefined;
  /** The latest question to the host, which is asked again when the user picks another step. */
  #asked: { sourceStep: number | undefined; isAnswered: boolean } | undefined;
  #counted: { step: number | undefined } | undefined;

  constructor(
    private state: State,
    private backend: Pick<Backend, "callHost">,
    private onChange: () => void,
  ) {}

  /** The card keeps room for the chain, so that its controls do not move when that arrives. */
  get expectsChain(): boolean {
    return Boolean(this.#hasComponents) && !this.#asked?.isAnswered && !this.location;
  }

  update({ draft, note, editable }: PageNote, element: Element | undefined): void {
    const { type, element: marked } = draft.marks[0]!;
    const { connection, route } = this.state.site;
    const isConnected = connection.state === "connected";
    if (element) {
      this.#hasComponents ??= isConnected && !!route.project && framesNow(element, 2).length > 1;
    }
    const isNew = !this.#asked || this.#asked.sourceStep !== marked?.sourceStep;
    if (marked?.trail && isConnected && isNew) void this.#locate(marked, note?.id);

    // A count by looks would only be replaced, a moment later, by the count by code.
    const awaitsStep = this.#asked
      ? this.#hasComponents && !this.#asked.isAnswered
      : this.#hasComponents;
    if (editable && type === "select" && element && !awaitsStep) this.#count(element);
  }

  async #locate(element: MarkedElement, note: NoteId | undefined): Promise<void> {
    const asked = (this.#asked = { sourceStep: element.sourceStep, isAnswered: false as boolean });
    // Without an answer the card only lacks its line of code.
    const location = await this.backend
      .callHost("place", { url: this.state.url, element, note })
      .catch(() => undefined);
    if (asked !== this.#asked) return;
    [asked.isAnswered, this.location] = [true, location];
    this.onChange();
  }

  #count(element: Element): void {
    const step = this.location?.step;
    if (this.#counted && this.#counted.step === step) return;
    const counted = (this.#counted = { step });
    setTimeout(() => {
      const isSameCode = madeBySameCode(element, step);
      void inSlices(lookAlikes(element, isSameCode), (elements) => {
        if (counted !== this.#counted || (elements.length < 2 && !this.alike)) return;
        this.alike = { elements, step: isSameCode && step };
        this.onChange();
      });
    });
  }
}
