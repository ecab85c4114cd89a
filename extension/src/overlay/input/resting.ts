const REST_MS = 80;
let rested: Element | null | undefined;
let resting: number | undefined;

/** In place of `:hover`, which would repaint the page for each pin that the pointer only crosses. */
export function pointAt(element: Element | null): void {
  const pin = element?.closest(".pin");
  if (pin === rested) return;
  clearTimeout(resting);
  rested?.removeAttribute("data-rested");
  rested = pin;
  if (pin) resting = setTimeout(() => pin.toggleAttribute("data-rested", true), REST_MS);
}
