import type { Draft, Mark } from "../../wire.ts";

/** What the panel shows of a note. Each view crosses to its frame, and the rest is most of the bulk. */
export function trimForPanel<D extends Draft>(draft: D): D {
  const shown = ({ type, color, element, quote, tweaks }: Mark, at: number): Mark => ({
    type,
    color,
    position: { x: 0, y: 0 },
    encloses: [],
    quote,
    tweaks,
    element:
      element && at === 0
        ? {
            ...element,
            anchor: undefined,
            snapshot: undefined,
            trail: undefined,
            context: element.context && { accessibleName: element.context.accessibleName },
          }
        : undefined,
  });
  return { ...draft, marks: draft.marks.map(shown) };
}
