// The panel without a frame: for the standalone script, and for a page that forbids scripts.

import { createElement } from "../shared/elements.ts";
import { maxPanelHeight, stylePanel } from "../shared/panel-box.ts";
import type { Panel, PanelAction, PanelServices } from "../shared/panel.ts";
import { mountPanel } from "./mount.tsx";

export function createInlinePanel(
  emit: (action: PanelAction) => void,
  services: PanelServices,
): Panel {
  const element = createElement("div");
  const container = createElement("div");
  stylePanel(element);
  element.attachShadow({ mode: "open" }).append(container);
  const draw = mountPanel(container, { emit, services });
  return {
    element,
    show(view, theme) {
      element.dataset.theme = theme;
      element.style.visibility = "";
      draw({ view, theme, maxHeight: maxPanelHeight() });
    },
    hide() {
      element.style.visibility = "hidden";
      draw(null);
    },
  };
}
