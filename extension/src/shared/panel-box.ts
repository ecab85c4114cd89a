// The panel's outer box, whether that is a frame or an element of the overlay.

const MARGIN = 8;
const MAX_HEIGHT = 560;

/** It starts hidden. The tokens come from the shadow root that it is put in. */
export function stylePanel(element: HTMLElement): void {
  Object.assign(element.style, {
    position: "fixed",
    width: `min(352px, 100vw - ${2 * MARGIN}px)`,
    border: "0",
    borderRadius: "var(--radius)",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
    pointerEvents: "auto",
    visibility: "hidden",
  });
}

export function maxPanelHeight(): number {
  return Math.min(MAX_HEIGHT, innerHeight - 2 * MARGIN);
}
