// Shows the marker that the service worker looks for in a hidden tab's video.

import { createElement } from "../shared/elements.ts";
import { MARKER_COLORS, MARKER_SIDE } from "../shared/marker.ts";
import { showInTopLayer } from "./top-layer.ts";

const [LEFT, RIGHT] = MARKER_COLORS.map((color) => `rgb(${color.join()})`);
const STYLE = `width: ${2 * MARKER_SIDE}px; height: ${MARKER_SIDE}px;
  background: linear-gradient(to right, ${LEFT} 50%, ${RIGHT} 50%)`;

let remove: (() => void) | undefined;

export function setMarker(isShown: boolean): void {
  remove?.();
  remove = isShown ? showInTopLayer(createElement("div"), STYLE) : undefined;
}
