// Freezes animations and hover styles so that they can be marked. Menus opened by scripts stay open
// anyway, since the event router hides pointer events from the page.

import { showStyle, type Undo } from "../page/restyle.ts";
import { childrenOf, queryDeep, roots } from "../page/tree.ts";

/** What `:hover` and `:focus` rules commonly change. */
const HELD = `display visibility opacity transform translate scale rotate clipPath filter maxHeight
  color backgroundColor backgroundImage borderColor boxShadow outline textDecoration zIndex
  top right bottom left`.split(/\s+/) as "display"[];
const PSEUDOS = [null, "::before", "::after"];
/** Bounds the work on a large page. A menu is near what opens it. */
const MAX_WATCHED = 400;

/** Call before the pointer and the focus are taken from the page. */
export function freeze(): Undo {
  const all = roots();
  const playing = [
    ...all.flatMap((root) => root.getAnimations()).filter((one) => one.playState === "running"),
    ...queryDeep<HTMLMediaElement>("video, audio", all).filter((media) => !media.paused),
  ];
  const drawings = queryDeep<SVGSVGElement>("svg", all).filter((svg) => !svg.animationsPaused());
  for (const one of playing) one.pause();
  for (const svg of drawings) svg.pauseAnimations();
  const release = holdStyles(queryDeep(":hover", all), queryDeep(":focus", all));

  return () => {
    release();
    for (const svg of drawings) svg.unpauseAnimations();
    for (const one of playing) {
      // An animation that the page has cancelled meanwhile stays cancelled.
      if (!("playState" in one)) one.play().catch(() => {});
      else if (one.playState === "paused") one.play();
    }
  };
}

/** The elements near these: descendants first, then ancestors' descendants. */
function surroundings(innermostLast: Element[]): Set<Element> {
  const near = new Set<Element>();
  for (const start of innermostLast.toReversed()) {
    const queue = [start];
    for (const element of queue) {
      if (near.size >= MAX_WATCHED) break;
      if (!near.has(element)) queue.push(...childrenOf(element).slice(0, MAX_WATCHED));
      near.add(element);
    }
  }
  return near;
}

/**
 * A script cannot force `:hover`. So record the styles now, and reapply those that change when it
 * ends. Animations do most of that without touching the DOM.
 */
function holdStyles(hovered: Element[], focused: Element[]): Undo {
  const around = focused.flatMap((one) => [one.parentElement ?? one, one]);
  const watched = new Set([...surroundings(hovered), ...surroundings(around)]);
  const noted = [...watched].flatMap((element) =>
    PSEUDOS.flatMap((pseudoElement) => {
      const style = getComputedStyle(element, pseudoElement);
      if (pseudoElement && style.content === "none") return [];
      return { element, pseudoElement, style, values: HELD.map((name) => style[name]) };
    }),
  );
  const holds: Undo[] = [];
  let frame = 0;

  function putBack(): void {
    // Outermost first, since children inherit the restored styles.
    for (const { element, pseudoElement, style, values } of noted.toSorted(byDepth)) {
      for (const animation of element.getAnimations({ subtree: Boolean(pseudoElement) })) {
        if ("transitionProperty" in animation && animation.playState === "running")
          animation.finish();
      }
      const changed = HELD.flatMap((name, at) =>
        style[name] === values[at] ? [] : [[name, values[at]]],
      );
      if (!changed.length) continue;
      const keyframe = Object.fromEntries(changed);
      const hold = element.animate([keyframe, keyframe], { pseudoElement, fill: "forwards" });
      hold.persist();
      holds.push(() => hold.cancel());
      // An element displayed only by an animation is inert, and could not be picked.
      if (keyframe.display && !pseudoElement)
        holds.push(showStyle(element, "display", keyframe.display));
    }
  }

  // The focus is gone by the next frame, but `:hover` may end any time later.
  function watch(isFirst: boolean): void {
    frame = requestAnimationFrame(() => {
      const isHovered = hovered.at(-1)?.matches(":hover");
      if (isFirst || !isHovered) putBack();
      if (isHovered) watch(false);
    });
  }
  watch(true);

  return () => {
    cancelAnimationFrame(frame);
    for (const release of holds.toReversed()) release();
  };
}

function byDepth(a: { element: Element }, b: { element: Element }): number {
  if (a.element === b.element) return 0;
  return a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
