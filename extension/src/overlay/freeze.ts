// Freezes animations and hover styles so that they can be marked. Menus opened by scripts stay open
// anyway, since the event router hides pointer events from the page.

import { showStyle, type Undo } from "../page/restyle.ts";
import { chainOf, childrenOf, findRoots, queryDeep, type Root, rootOf } from "../page/tree.ts";
import { inSlices } from "../shared/slices.ts";
import { adoptStyles } from "../shared/styles.ts";

/** What `:hover` and `:focus` rules commonly change. */
const HELD = `display visibility opacity transform translate scale rotate clipPath filter maxHeight
  color backgroundColor backgroundImage borderColor boxShadow outline textDecoration zIndex
  top right bottom left`.split(/\s+/) as "display"[];
const PSEUDOS = [null, "::before", "::after"];
/** Bounds the work on a large page. A menu is near what opens it. */
const MAX_WATCHED = 400;
/** So many pseudo-elements have all their styles recorded, in case only hovering creates them. */
const MAX_GENERATED = 20;

/** Call before the pointer and the focus are taken from the page. */
export function freeze(): Undo {
  const release = holdStyles(chainOf(":hover"), chainOf(":focus-within").slice(-1));
  let resume = pause([document]);
  let isOver = false;
  // Finding the shadow roots of a large page takes a while.
  void inSlices(findRoots(), ([, ...inner]) => {
    if (isOver) return;
    const resumes = [resume, pause(inner)];
    resume = () => resumes.forEach((one) => one());
  });
  return () => {
    isOver = true;
    release();
    resume();
  };
}

function pause(all: Root[]): Undo {
  const playing = [
    ...all.flatMap((root) => root.getAnimations()).filter((one) => one.playState === "running"),
    ...queryDeep<HTMLMediaElement>("video, audio", all).filter((media) => !media.paused),
  ];
  const drawings = queryDeep<SVGSVGElement>("svg", all).filter((svg) => !svg.animationsPaused());
  for (const one of playing) one.pause();
  for (const svg of drawings) svg.pauseAnimations();

  return () => {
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
  let recorded = 0;
  const noted = [...watched].flatMap((element) =>
    PSEUDOS.flatMap((pseudoElement) => {
      const style = getComputedStyle(element, pseudoElement);
      if (pseudoElement && style.content === "none") return [];
      const isNear = pseudoElement && (hovered.includes(element) || recorded++ < MAX_GENERATED);
      const declarations = isNear ? declarationsOf(style) : undefined;
      const values = HELD.map((name) => style[name]);
      return { element, pseudoElement, style, values, declarations };
    }),
  );
  const holds: Undo[] = [];
  let frame = 0;

  function putBack(): void {
    // Outermost first, since children inherit the restored styles.
    for (const { element, pseudoElement, style, values, declarations } of noted.toSorted(byDepth)) {
      if (declarations && style.content !== declarations.get("content"))
        holds.push(generate(element, pseudoElement!, declarations));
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

const declarationsOf = (style: CSSStyleDeclaration): Map<string, string> =>
  new Map(Array.from(style, (name) => [name, style.getPropertyValue(name)]));

let generated = 0;

/** Only a style rule can create a pseudo-element. */
function generate(element: Element, pseudo: string, declarations: Map<string, string>): Undo {
  const [root, attribute] = [rootOf(element), `data-annotation-overlay-${generated++}`];
  const sheet = adoptStyles(root, `[${attribute}]${pseudo}{}`);
  const { style } = sheet.cssRules[0] as CSSStyleRule;
  for (const [name, value] of declarations) {
    if (!/^(animation|transition)/.test(name)) style.setProperty(name, value, "important");
  }
  element.setAttribute(attribute, "");
  return () => {
    element.removeAttribute(attribute);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((one) => one !== sheet);
  };
}

function byDepth(a: { element: Element }, b: { element: Element }): number {
  if (a.element === b.element) return 0;
  return a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
