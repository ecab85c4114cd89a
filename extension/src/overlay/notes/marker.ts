// Turns sketches into the marks of drafts.

import { lookAlikes } from "../../page/alike.ts";
import { contextOf } from "../../page/context/index.ts";
import { problems } from "../../page/context/problems.ts";
import { describe, describeInHaste, nameOf } from "../../page/describe.ts";
import { quoteOf } from "../../page/quote.ts";
import { trailOf } from "../../page/source/index.ts";
import { withoutPreviews } from "../../page/tweaks/preview.ts";
import { viewportNow } from "../../page/viewport.ts";
import { randomId } from "../../shared/ids.ts";
import type { Outside } from "../../shared/outside.ts";
import {
  type Draft,
  LIMITS,
  type Mark,
  type NoteId,
  type Position,
  type Rect,
  type SourceProbe,
} from "../../wire.ts";
import { areaOf, grow, overlapOf, unionOf, viewportRect } from "../geometry.ts";
import { namedFromInside } from "../hit/foreign.ts";
import type { Placed, Tracker } from "../marks/tracker.ts";
import type { State } from "../state.ts";
import { sketchOf } from "../tools/select.ts";
import type { Sketch } from "../tools/tool.ts";
import type { Notebook } from "./notebook.ts";

const CROP_MARGIN = 16;
const MOST_ENCLOSED = 20;
/** Of many marks made at once, these get their styles and source. */
const MOST_IN_DETAIL = 5;
/** Once marks made at once have taken this long, the rest are described in haste. */
const PATIENCE_MS = 400;

function markOf(sketch: Sketch, color: string, inDetail: boolean, due: number): Mark {
  const describer = inDetail || performance.now() < due ? describe : describeInHaste;
  const { type, position, element, from, region, encloses = [], range, inside } = sketch;
  const described = element && {
    ...describer(element),
    context: inDetail ? contextOf(element) : undefined,
  };
  return {
    type,
    color,
    position,
    element: described && inside ? namedFromInside(described, inside) : described,
    from: from && describer(from),
    region: region && nameOf(region),
    encloses: encloses.slice(0, MOST_ENCLOSED).map(nameOf),
    quote: range && quoteOf(range),
    tweaks: [],
  };
}

export class Marker {
  /** The person's last clicks on the page. */
  steps: string[] = [];
  #unfinished = new Set<Promise<unknown>>();
  /** A mark is known by its position, which a recolouring keeps. */
  #uncropped = new Set<Position>();

  constructor(
    private readonly state: State,
    private readonly notebook: Notebook,
    private readonly tracker: Tracker,
    private readonly outside: Pick<Outside, "ask" | "crop">,
  ) {}

  /** Makes a note of the sketches, or adds them to `draft`. */
  add(sketches: Sketch[], draft: Draft = this.#blank()): NoteId {
    this.#splice(draft, draft.marks.length, 0, sketches);
    return draft.id;
  }

  replace(draft: Draft, mark: Mark, sketch: Sketch): void {
    this.#splice(draft, draft.marks.indexOf(mark), 1, [sketch]);
  }

  /** A note goes with its last mark. */
  erase(draft: Draft, marks: Mark[]): void {
    const left = draft.marks.filter((mark) => !marks.includes(mark));
    this.notebook.checkpoint();
    if (left.length) this.notebook.put({ ...draft, marks: left });
    else this.notebook.remove([draft.id]);
  }

  recolor(draft: Draft, color: string): void {
    this.notebook.checkpoint();
    this.notebook.put({ ...draft, marks: draft.marks.map((mark) => ({ ...mark, color })) });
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

  /** Resolves once every mark has its crop and its source. */
  async finished(): Promise<void> {
    await Promise.allSettled(this.#unfinished);
  }

  #blank(): Draft {
    return {
      id: randomId(),
      number: this.notebook.nextNumber(),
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
    const due = performance.now() + PATIENCE_MS;
    const marks = withoutPreviews(() =>
      sketches.map((sketch, index) => markOf(sketch, color, index < MOST_IN_DETAIL, due)),
    );
    for (const [index, mark] of marks.entries()) {
      this.tracker.expect(mark, sketches[index]!);
      const { element, inside } = sketches[index]!;
      if (element && !inside && index < MOST_IN_DETAIL)
        this.#await(this.#trace(draft.id, mark, element));
    }
    this.notebook.checkpoint();
    // A mark on empty space follows the page from where the note says that it was scrolled to.
    const viewport = draft.marks.length === replaced ? viewportNow() : draft.viewport;
    this.notebook.put({ ...draft, viewport, marks: draft.marks.toSpliced(at, replaced, ...marks) });
    this.state.selectNote(draft.id);
    const isCropping = this.#uncropped.size > 0;
    if (marks[0]) this.#uncropped.add(marks[0].position);
    if (!isCropping) this.#await(this.#crop());
  }

  #await(work: Promise<void>): void {
    this.#unfinished.add(work);
    // A note is worth sending without its crop or its source.
    void work.catch(() => {}).then(() => this.#unfinished.delete(work));
  }

  async #trace(id: NoteId, mark: Mark, element: Element): Promise<void> {
    const { url, site } = this.state;
    const locate = (probe: SourceProbe) => this.outside.ask("locate", { url, probe });
    // Wrapped, so that previews are off only while it reads the element, and not while it waits.
    const [tracing] = withoutPreviews(
      () => [trailOf(element, site.link.state === "none" ? undefined : locate)] as const,
    );
    const trail = await tracing;
    this.notebook.amend(id, mark, (now) => ({ ...now, element: { ...now.element!, trail } }));
  }

  /** The browser allows two photographs a second, so marks that wait share the next one. */
  async #crop(): Promise<void> {
    while (this.#uncropped.size > 0) {
      let asked = [...this.#uncropped];
      let taken: { placed: Placed; area: Rect }[] = [];
      // oxlint-disable-next-line no-await-in-loop -- one photograph at a time
      const crops = await this.outside.crop(() => {
        asked = [...this.#uncropped];
        this.tracker.place();
        taken = this.tracker.placed.flatMap((placed) => {
          const isWanted = placed.spot && this.#uncropped.has(placed.mark.position);
          const area = isWanted && overlapOf(grow(subjectOf(placed), CROP_MARGIN), viewportRect());
          return area && areaOf(area) >= 1 ? { placed, area } : [];
        });
        return taken.map(({ area }) => area);
      });
      for (const position of asked) this.#uncropped.delete(position);
      for (const [index, crop] of crops.entries()) {
        const { entry, mark } = taken[index]!.placed;
        this.notebook.amend(entry.draft.id, mark, (now) => ({ ...now, crop }));
      }
    }
  }
}

/** What an arrow or a label points at is in its picture too. */
function subjectOf({ mark, spot, anchor }: Placed): Rect {
  const target = /arrow|^text$/.test(mark.type) ? anchor.visibleRect() : undefined;
  return unionOf([spot!.bounds, target ?? spot!.bounds]);
}
