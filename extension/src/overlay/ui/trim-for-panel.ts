import type { Draft, Mark } from "../../wire.ts";

/** Strips the bulky fields that the panel does not show, before a view is sent to its frame. */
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
