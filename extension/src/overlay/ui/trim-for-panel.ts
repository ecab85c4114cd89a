import type { Draft, Mark, Shape } from "../../wire.ts";

const shapeOf = ({ type, position }: Shape): Shape =>
  ({ type, position: "points" in position ? { points: [position.points[0]] } : position }) as Shape;

/** Strips the bulky fields that the panel does not show, before a view is sent to its frame. */
export function trimForPanel<D extends Draft>(draft: D): D {
  const shown = ({ color, element, quote, tweaks, ...mark }: Mark, at: number): Mark => ({
    ...shapeOf(mark),
    color,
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
  return { ...draft, stepTrails: undefined, marks: draft.marks.map(shown) };
}
