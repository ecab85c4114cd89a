const HOVER_DELAY_MS = 80;
let hoveredPin: Element | null | undefined;
let timer: number | undefined;

/** In place of `:hover`, which would repaint the page for each pin that the pointer only crosses. */
export function updatePinHover(element: Element | null): void {
  const pin = element?.closest(".pin");
  if (pin === hoveredPin) return;
  clearTimeout(timer);
  hoveredPin?.removeAttribute("data-hovered");
  hoveredPin = pin;
  if (pin) timer = setTimeout(() => pin.toggleAttribute("data-hovered", true), HOVER_DELAY_MS);
}
