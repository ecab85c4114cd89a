// Brings things into view for a picture, and puts the page back.

import { lineageOf } from "../page/tree.ts";

/** Runs `work`, and then undoes its scrolling of everything around `element`. */
export async function andScrollBack<T>(element: Element, work: () => Promise<T>): Promise<T> {
  const scrollers = new Set([...lineageOf(element), document.scrollingElement ?? element]);
  const places = [...scrollers].map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  let isTakenOver = false;
  const takeOver = (): void => void (isTakenOver = true);
  const done = new AbortController();
  for (const type of ["wheel", "touchmove"]) {
    addEventListener(type, takeOver, { capture: true, passive: true, signal: done.signal });
  }
  try {
    return await work();
  } finally {
    done.abort();
    // If the person has scrolled meanwhile, the place is theirs.
    for (const { box, left, top } of isTakenOver ? [] : places) {
      if (box.scrollLeft !== left || box.scrollTop !== top)
        box.scrollTo({ left, top, behavior: "instant" });
    }
  }
}

/** A part of the page that was far away takes more frames to reach the screen than a small change. */
async function drawn(): Promise<void> {
  for (let frames = 0; frames < 2 && !document.hidden; frames++) {
    // A tab that is hidden meanwhile gets no more frames.
    await new Promise((resume) => (requestAnimationFrame(resume), setTimeout(resume, 2000)));
  }
}

export function scrollPageTo(left: number, top: number): Promise<void> {
  scrollTo({ left, top, behavior: "instant" });
  return drawn();
}

/** Centred, since an edge is where sticky headers are. */
export function reveal(element: Element): Promise<void> {
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return drawn();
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
