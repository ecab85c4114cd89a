// The overlay's place in the page: one element with a closed shadow root, whose content is in the
// top layer, above every z-index and clear of every transform.

import { HOST_TAG, innerRootOf, type Root } from "../../page/tree.ts";
import { createElement } from "../../shared/elements.ts";
import { adoptStyles } from "../../shared/styles.ts";
import { html } from "./dom.ts";
import css from "./overlay.css";

export type Layer = ReturnType<typeof createLayer>;

const DISMISSIBLE = ":popover-open:not([popover=manual])";
/** These do not draw their children. */
const REPLACED = "video, audio, canvas, img, iframe, embed, object, svg, input, textarea, select";

export function createLayer() {
  const host = createElement(HOST_TAG);
  const root = host.attachShadow({ mode: "closed" });
  // Covers the viewport, and lets the pointer through.
  const surface = html("div", { class: "layer", popover: "manual", dir: "ltr", lang: "en" });
  adoptStyles(root, css);
  // All that is outside a fullscreen element is inert, unless it is in a later modal dialog.
  const modal = html("dialog", { class: "modal", closedby: "none", "aria-label": "Annotations" });
  let mayBeModal = true;
  root.append(surface, modal);

  // Our dialog may close, or a framework may remove our element.
  const visibilityObserver = new ResizeObserver(() => {
    // Resizing inside the callback would raise an error in the page.
    if (!surface.checkVisibility()) requestAnimationFrame(raise);
  });

  /** Puts the overlay where it can be used, and above whatever has opened since. */
  function raise(): void {
    const container = findContainer(host);
    moveInto(container, host);
    const isModal = mayBeModal && Boolean(fullscreenElement()?.matches(REPLACED));
    if (isModal && !modal.open) modal.showModal();
    moveInto(isModal ? modal : root, surface);
    if (!isModal) modal.close();
    surface.togglePopover(false);
    surface.togglePopover(true);
    visibilityObserver.observe(surface);
    // The top layer still inherits the page's CSS `zoom`.
    surface.style.zoom = `${Number(surface.style.zoom || 1) / surface.currentCSSZoom}`;
  }

  /** Whether the overlay may make the page inert, where it cannot be used otherwise. */
  function setModal(isAllowed: boolean): void {
    mayBeModal = isAllowed;
    if (document.fullscreenElement) raise();
  }

  function destroy(): void {
    visibilityObserver.disconnect();
    host.remove();
  }

  return { host, root, surface, raise, setModal, destroy };
}

function moveInto(parent: Element | ShadowRoot, element: Element): void {
  if (!element.isConnected) parent.append(element);
  // Unlike `append`, this keeps the frames loaded and the focus where it is.
  else if (element.parentNode !== parent)
    (parent.moveBefore ?? parent.insertBefore).call(parent, element, null);
}

function fullscreenElement(): Element | undefined {
  let element = document.fullscreenElement ?? undefined;
  while (element && !element.matches(REPLACED)) {
    const inner = innerRootOf(element)?.fullscreenElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * All that is outside a modal dialog or a fullscreen element is inert, a click outside a popover
 * closes it, and a focus trap takes back the focus from outside. So the overlay lives inside the
 * innermost of them.
 */
function findContainer(host: Element): Element | ShadowRoot {
  const fullscreen = fullscreenElement();
  if (fullscreen?.matches(REPLACED)) return document.documentElement;
  const dialog = topModal(host);
  const isOnTop = fullscreen && (!dialog || dialog.contains(fullscreen));
  const modal = (isOnTop ? fullscreen : dialog) ?? document.documentElement;
  const open = [...modal.querySelectorAll(`${DISMISSIBLE}, [aria-modal=true]:focus-within`)];
  const container =
    open.findLast((box) => box.checkVisibility() && !box.closest("[inert]")) ?? modal;
  // A child of a shadow host is only drawn if it is given a slot.
  return innerRootOf(container) ? ((innerRootOf(modal) as ShadowRoot | null) ?? modal) : container;
}

/** The topmost modal's backdrop covers the viewport, so a hit test finds it in any shadow root. */
function topModal(host: Element): Element | undefined {
  let scope: Root | null | undefined = document;
  const seen = new Set<Element>([host]);
  while (scope) {
    const hits: Element[] = scope.elementsFromPoint(0, 0).filter((hit) => !seen.has(hit));
    const modal = hits.find((hit) => hit.matches("dialog:modal"));
    if (modal) return modal;
    for (const hit of hits) seen.add(hit);
    scope = hits[0] && innerRootOf(hits[0]);
  }
  return [...document.querySelectorAll("dialog:modal")].at(-1);
}
