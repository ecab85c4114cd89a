// An agent's picture of the viewport, of one element or of the whole page. The host stitches it.

import { rectOf } from "../page/rects.ts";
import { resolve } from "../page/selector.ts";
import { everywhere, isIgnored, isShown } from "../page/tree.ts";
import type { Studio } from "../shared/outside.ts";
import { hiddenTab, Refusal } from "../shared/refusal.ts";
import type { Capture, Rect, Tile } from "../wire.ts";
import { andScrollBack, reveal, scrollPageTo, shareInView, WHOLE } from "./scrolling.ts";

/** The browser allows two pictures a second. */
const TILE_MS = 550;
const MOST_TILES = 30;

const pageBox = (): Element => document.scrollingElement ?? document.documentElement;
const viewOfPage = (): Rect => ({ x: scrollX, y: scrollY, w: innerWidth, h: innerHeight });

async function tile(studio: Studio): Promise<Tile> {
  const { base64, measured } = await studio.photograph(viewOfPage);
  return { base64, area: measured };
}

function refuseIfBusy(studio: Studio): void {
  if (!studio.busy) return;
  const cause = "This picture needs scrolling, and the person is marking the page.";
  throw new Refusal("conflict", `${cause} Try again later, or capture only the viewport.`);
}

/** Keeps fixed and sticky elements from repeating down the picture, without touching the DOM. */
function unpin(subject: Element): Animation[] {
  return everywhere("*").flatMap((element) => {
    const { position } = getComputedStyle(element);
    if (!/fixed|sticky/.test(position) || isIgnored(element) || element.contains(subject))
      return [];
    const frame = position === "fixed" ? { opacity: 0 } : { top: "auto", bottom: "auto" };
    return element.animate(frame, { fill: "forwards" });
  });
}

/** Photographs the page from the top of `clip` to its bottom. */
async function tilesDown(subject: Element, clip: Rect, studio: Studio): Promise<Tile[]> {
  const step = pageBox().clientHeight;
  const count = Math.ceil(Math.floor(clip.h) / step);
  const most = Math.min(MOST_TILES, Math.floor((studio.deadline - Date.now()) / TILE_MS));
  if (count > most) {
    const cause = `This is ${count} screens long, and at most ${most} can be photographed.`;
    throw new Refusal("tooLarge", `${cause} Capture a part of it with selector.`);
  }
  const tiles: Tile[] = [];
  let unpinned = clip.y > 0 ? unpin(subject) : undefined;
  try {
    for (let index = 0; index < count; index++) {
      if (index > 0) unpinned ??= unpin(subject);
      await scrollPageTo(scrollX, clip.y + index * step);
      // The last tile overlaps the one above it, which must be the one seen.
      tiles.unshift(await tile(studio));
    }
  } finally {
    for (const animation of unpinned ?? []) animation.cancel();
  }
  return tiles;
}

function shownElement(selector: string): Element {
  let element: Element | null;
  try {
    element = resolve(selector);
  } catch {
    const advice = "Use CSS, with ` >>> ` to step into a shadow root or a frame.";
    throw new Refusal("invalid", `This is not a valid selector. ${advice}`);
  }
  if (!element)
    throw new Refusal("notFound", "No element matches this selector. Check it, or leave it out.");
  const { w, h } = rectOf(element);
  if (isShown(element) && w >= 1 && h >= 1) return element;
  throw new Refusal("notFound", "This element is not shown. Ask the person to open what holds it.");
}

async function captureElement(element: Element, studio: Studio): Promise<Omit<Capture, "tabUrl">> {
  const isTall = rectOf(element).h > innerHeight && pageBox().scrollHeight > innerHeight;
  if (isTall || (await shareInView(element)) < WHOLE) {
    refuseIfBusy(studio);
    await reveal(element);
  }
  const onPage = (): Rect => {
    const { x, y, w, h } = rectOf(element);
    const [left, right] = [Math.max(0, x), Math.min(innerWidth, x + w)];
    const [top, bottom] = [
      Math.max(0, y + scrollY),
      Math.min(pageBox().scrollHeight, y + h + scrollY),
    ];
    return { x: left + scrollX, y: top, w: right - left, h: bottom - top };
  };
  if (isTall) return { clip: onPage(), tiles: await tilesDown(element, onPage(), studio) };
  const { base64, measured } = await studio.photograph(() => [viewOfPage(), onPage()] as const);
  const [area, clip] = measured;
  if (clip.w >= 1 && clip.h >= 1) return { tiles: [{ base64, area }], clip };
  throw new Refusal("notFound", "This element lies outside the page. Ask the person to open it.");
}

export async function capturePage(
  { selector, fullPage }: { selector?: string | null; fullPage: boolean },
  studio: Studio,
): Promise<Capture> {
  if (document.hidden) throw hiddenTab();
  const tabUrl = studio.url;
  if (selector) {
    const element = shownElement(selector);
    return { tabUrl, ...(await andScrollBack(() => captureElement(element, studio))) };
  }
  const page = pageBox();
  if (!fullPage || page.scrollHeight <= page.clientHeight)
    return { tabUrl, tiles: [await tile(studio)] };
  refuseIfBusy(studio);
  const clip = { x: scrollX, y: 0, w: page.clientWidth, h: page.scrollHeight };
  return { tabUrl, clip, tiles: await andScrollBack(() => tilesDown(page, clip, studio)) };
}
