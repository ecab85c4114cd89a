// Invisible frames in which a page of this origin is loaded again, at any size. Each is a "copy":
// it shares the user's login, and changes nothing of what they see.

import { sleep } from "../shared/async.ts";
import { COPY_OPENED } from "../shared/copy-event.ts";
import { createElement } from "../shared/elements.ts";
import { AppError } from "../shared/errors.ts";
import { isLoadable } from "../shared/page-path.ts";
import type { Rect, View } from "../wire.ts";
import { showInTopLayer } from "./top-layer.ts";

const POLL_MS = 10;
const REFUSED =
  "The page could not be loaded in a frame: its server forbids that, is not running, or sent it " +
  "to a login on another site.";
const MASKED = "The page was not loaded again, since its address holds a secret.";

interface Copy {
  frame: HTMLIFrameElement;
  size: { w: number; h: number };
  remove(): void;
}

const copies = new Map<string, Copy>();

/** The copy goes at `deadline`, if the service worker has not closed it. */
export function openCopy(id: string, view: View & { url: string }, deadline: number): void {
  if (URL.parse(view.url)?.origin !== location.origin)
    throw new AppError("invalid", "This address is not of the tab's origin.");
  if (!isLoadable(view.url)) throw new AppError("notLoaded", MASKED);
  const size = { w: view.width ?? innerWidth, h: view.height ?? innerHeight };
  const frame = createElement("iframe");
  frame.dataset.copy = id;
  // It may not navigate the tab, submit a form, or open a window or an alert.
  frame.sandbox.value = "allow-scripts allow-same-origin";
  frame.allow = "autoplay 'none'; camera 'none'; microphone 'none'; geolocation 'none'";
  frame.inert = true;
  frame.src = view.url;
  // Under this colour scheme, the page in it follows the user's own preference.
  const style = `width: ${size.w}px; height: ${size.h}px; opacity: 0; transform-origin: 0 0;
    scale: ${scaleOf(size)}; color-scheme: light dark; background: Canvas`;
  copies.set(id, { frame, size, remove: showInTopLayer(frame, style) });
  dispatchEvent(new UIEvent(COPY_OPENED, { view: frame.contentWindow }));
  setTimeout(closeCopy, deadline - Date.now(), id);
}

export function closeCopy(id: string): void {
  copies.get(id)?.remove();
  copies.delete(id);
}

/** Waits until a copy has a document that a script can be put in. */
export async function copyStarted(id: string): Promise<void> {
  for (;;) {
    const page = copyOf(id).frame.contentDocument;
    if (!page) throw new AppError("notLoaded", REFUSED);
    if (page.URL !== "about:blank" && page.documentElement) return;
    await sleep(POLL_MS);
  }
}

/** Where rectangles of a copy lie in the tab while it is shown, and where the whole of it does. */
export function placeInTab(id: string, parts: Rect[]): { area: Rect; parts: Rect[] } {
  const { size } = copyOf(id);
  const scale = scaleOf(size);
  const scaled = ({ x, y, w, h }: Rect) => ({
    x: x * scale,
    y: y * scale,
    w: w * scale,
    h: h * scale,
  });
  return { area: scaled({ x: 0, y: 0, ...size }), parts: parts.map(scaled) };
}

/** Shows a copy over the page, for a picture while the user is away. Returns what undoes that. */
export function showCopy(id: string): () => void {
  const { frame, size } = copyOf(id);
  const [root, left, top] = [document.documentElement, scrollX, scrollY];
  const { clientWidth, clientHeight } = document.scrollingElement ?? root;
  // The page's scrollbars would be drawn over it.
  const withoutBars =
    size.w > clientWidth || size.h > clientHeight
      ? root.animate({ scrollbarWidth: ["none", "none"] }, { fill: "forwards" })
      : undefined;
  Object.assign(frame.style, { opacity: "1", scale: scaleOf(size) });
  return () => {
    frame.style.opacity = "0";
    withoutBars?.cancel();
    if (withoutBars) scrollTo({ left, top, behavior: "instant" });
  };
}

/** It must fit the tab, or the browser would neither draw all of it nor load its lazy parts. */
const scaleOf = ({ w, h }: Copy["size"]): number => Math.min(1, innerWidth / w, innerHeight / h);

function copyOf(id: string): Copy {
  const copy = copies.get(id);
  if (copy?.frame.isConnected) return copy;
  throw new AppError("notLoaded", "The page did not load in a frame in time.");
}
