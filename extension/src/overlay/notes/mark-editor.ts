// Turns sketches into the marks of drafts.

import { lookAlikes } from "../../page/alike.ts";
import { contextOf } from "../../page/context/index.ts";
import { problems } from "../../page/context/problems.ts";
import { describe, describeQuickly, nameOf } from "../../page/describe.ts";
import { quoteOf } from "../../page/quote.ts";
import { trailOf } from "../../page/source/index.ts";
import { withoutPreviews } from "../../page/tweaks/preview.ts";
import { viewportNow } from "../../page/viewport.ts";
import type { Backend } from "../../shared/backend.ts";
import { randomId } from "../../shared/ids.ts";
import {
  type Draft,
  LIMITS,
  type Mark,
  type NoteId,
  type Shape,
  type SourceProbe,
} from "../../wire.ts";
import { namedFromInside } from "../hit/cross-origin.ts";
import type { Tracker } from "../marks/tracker.ts";
import type { State } from "../state.ts";
import { sketchOf } from "../tools/select.ts";
import type { Sketch } from "../tools/tool.ts";
import { NotePictures } from "./pictures.ts";
import { hasContent, type NoteStore } from "./store.ts";

/** Of many marks made at once, these get their styles and source. */
const MAX_IN_DETAIL = 5;
/** After this long on one batch of marks, the rest get the quick description. */
const TIMEOUT_MS = 400;

function markOf(sketch: Sketch, color: string, inDetail: boolean, due: number): Mark {
  const describer = inDetail || performance.now() < due ? describe : describeQuickly;
  const { type, position, element, from, region, encloses = [], range, inside } = sketch;
  const described = element && {
    ...describer(element),
    context: inDetail ? contextOf(element) : undefined,
  };
  return {
    ...({ type, position } as Shape),
    color,
    element: described && inside ? namedFromInside(described, inside) : described,
    from: from && describer(from),
    region: region && nameOf(region),
    encloses: encloses.slice(0, LIMITS.enclosed).map(nameOf),
    enclosesOmitted: encloses.slice(LIMITS.enclosed).length || undefined,
    quote: range && quoteOf(range),
    tweaks: [],
  };
}

export class MarkEditor {
  /** The user's last clicks on the page. */
  steps: string[] = [];
  #unfinished = new Set<Promise<unknown>>();
  #pictures: NotePictures;

  constructor(
    private state: State,
    private store: NoteStore,
    private tracker: Tracker,
    private backend: Pick<Backend, "callHost" | "photograph">,
  ) {
    this.#pictures = new NotePictures(store, tracker, backend);
  }

  /** Makes a note of the sketches, or adds them to `draft`. */
  add(sketches: Sketch[], draft: Draft = this.#blank()): NoteId {
    this.#splice(draft, draft.marks.length, 0, sketches);
    return draft.id;
  }

  replace(draft: Draft, mark: Mark, sketch: Sketch): void {
    this.#splice(draft, draft.marks.indexOf(mark), 1, [sketch]);
  }

  /** Erasing the last mark deletes the note. */
  erase(draft: Draft, marks: Mark[]): void {
    const left = draft.marks.filter((mark) => !marks.includes(mark));
    if (!left.length) return this.store.discard([draft.id], { silently: !hasContent(draft) });
    this.store.checkpoint();
    this.store.put({ ...draft, marks: left });
    this.#pictures.take(draft.id);
  }

  recolor(draft: Draft, color: string): void {
    this.store.checkpoint();
    this.store.put({ ...draft, marks: draft.marks.map((mark) => ({ ...mark, color })) });
    this.#pictures.take(draft.id);
  }

  /** Marks every element like the note's first one, or only that one again. */
  chooseAlike(draft: Draft, chosen: boolean): void {
    const elements = this.tracker.of(draft.id).map(({ anchor }) => anchor.element);
    const alike = elements[0] ? lookAlikes(elements[0]) : [];
    if (chosen) this.add(alike.filter((one) => !elements.includes(one)).map(sketchOf), draft);
    else
      this.erase(
        draft,
        draft.marks.filter((_, at) => at > 0 && alike.includes(elements[at]!)),
      );
  }

  /** Resolves once every mark has its pictures and its source. */
  async finished(): Promise<void> {
    await Promise.allSettled([...this.#unfinished, this.#pictures.finished()]);
  }

  #blank(): Draft {
    return {
      id: randomId(),
      number: this.store.nextNumber(),
      comment: "",
      marks: [],
      viewport: viewportNow(),
      references: [],
      steps: this.steps,
      console: problems(),
    };
  }

  #splice(draft: Draft, at: number, replaced: number, all: Sketch[]): void {
    const sketches = all.slice(0, LIMITS.marks - draft.marks.length + replaced);
    if (sketches.length < all.length)
      this.state.warn(`A note holds at most ${LIMITS.marks} marks.`);
    const color = draft.marks[0]?.color ?? this.state.preferences.color;
    const due = performance.now() + TIMEOUT_MS;
    const marks = withoutPreviews(() =>
      sketches.map((sketch, index) => markOf(sketch, color, index < MAX_IN_DETAIL, due)),
    );
    for (const [index, mark] of marks.entries()) {
      this.tracker.expect(mark, sketches[index]!);
      const { element, inside } = sketches[index]!;
      if (element && !inside && index < MAX_IN_DETAIL)
        this.#trackPending(this.#trace(draft.id, mark, element));
    }
    this.store.checkpoint();
    // A mark on empty space is positioned relative to the note's scroll offset.
    const viewport = draft.marks.length === replaced ? viewportNow() : draft.viewport;
    this.store.put({ ...draft, viewport, marks: draft.marks.toSpliced(at, replaced, ...marks) });
    this.state.selectNote(draft.id);
    this.#pictures.take(draft.id, marks[0]);
  }

  #trackPending(work: Promise<void>): void {
    this.#unfinished.add(work);
    // A note is worth sending without its source.
    void work.catch(() => {}).then(() => this.#unfinished.delete(work));
  }

  async #trace(id: NoteId, mark: Mark, element: Element): Promise<void> {
    const { url, site } = this.state;
    const locate = (probe: SourceProbe) => this.backend.callHost("locate", { url, probe });
    // Wrapped, so that previews are off only while it reads the element, and not while it waits.
    const [tracing] = withoutPreviews(
      () => [trailOf(element, site.connection.state === "none" ? undefined : locate)] as const,
    );
    const trail = await tracing;
    this.store.amend(id, mark, (now) => ({ ...now, element: { ...now.element!, trail } }));
  }
}
