// Brings things into view for a picture, and puts the page back.

import { lineageOf } from "../page/tree.ts";
import { createQueue } from "../shared/async.ts";

/** A press covers the scrollbar and the middle button. */
const MAY_SCROLL = ["wheel", "touchmove", "keydown", "pointerdown"];

type Place = { left: number; top: number };

const placeIn = (box: Element): Place => ({ left: box.scrollLeft, top: box.scrollTop });
const isAt = (box: Element, { left, top }: Place): boolean =>
  box.scrollLeft === left && box.scrollTop === top;

/** What the running `withScrollRestored` has scrolled. */
const moves = new Map<Element, { from: Place; to: Place }>();
const enqueue = createQueue();

/** Runs `work` and undoes its scrolling. One at a time, or each would return to the other's place. */
export function withScrollRestored<T>(work: () => Promise<T>): Promise<T> {
  return enqueue(async () => {
    let hasActed = false;
    const done = new AbortController();
    const options = { capture: true, passive: true, signal: done.signal };
    for (const type of MAY_SCROLL) addEventListener(type, () => (hasActed = true), options);
    try {
      return await work();
    } finally {
      done.abort();
      // If the user has scrolled meanwhile, keep their position. Layout alone can shift it too.
      const isTakenOver = hasActed && [...moves].some(([box, { to }]) => !isAt(box, to));
      for (const [box, { from }] of isTakenOver ? [] : moves)
        box.scrollTo({ ...from, behavior: "instant" });
      moves.clear();
    }
  });
}

function move(around: Element, scroll: () => void): Promise<void> {
  const boxes = [...lineageOf(around), document.scrollingElement ?? around];
  const places = new Map(boxes.map((box) => [box, placeIn(box)]));
  scroll();
  for (const [box, from] of places) {
    if (!isAt(box, from)) moves.set(box, { from: moves.get(box)?.from ?? from, to: placeIn(box) });
  }
  return drawn();
}

/** A part of the page that was far away takes more frames to reach the screen than a small change. */
export async function drawn(): Promise<void> {
  for (let frames = 0; frames < 2 && !document.hidden; frames++) {
    // A tab that is hidden meanwhile gets no more frames.
    await new Promise((resume) => (requestAnimationFrame(resume), setTimeout(resume, 2000)));
  }
}

export function scrollPageTo(left: number, top: number): Promise<void> {
  return move(document.documentElement, () => scrollTo({ left, top, behavior: "instant" }));
}

export function scrollPanelTo(panel: Element, top: number): Promise<void> {
  return move(panel, () => panel.scrollTo({ top, behavior: "instant" }));
}

/** Centred, since an edge is where sticky headers are. */
export function reveal(element: Element): Promise<void> {
  return move(element, () =>
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" }),
  );
}

/** The share of it that no scroller or frame cuts off, of as much as the viewport could show. */
export function shareInView(element: Element): Promise<number> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      const { boundingClientRect: whole, intersectionRect: seen, isIntersecting } = entry!;
      const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
      const most = Math.min(whole.width, clientWidth) * Math.min(whole.height, clientHeight);
      resolve(most > 0 ? (seen.width * seen.height) / most : Number(isIntersecting));
    });
    observer.observe(element);
  });
}

/** Short of 1, since layout leaves fractions of a pixel outside. */
export const WHOLE = 0.98;
