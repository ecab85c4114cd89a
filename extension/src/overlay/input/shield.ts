// While the person marks, a blank frame lies over the page and holds the focus. Their clicks and
// keys land in its window, which the page cannot reach, so even a listener that the page added
// before ours hears nothing, and no popover or menu sees a click outside itself.

import { html } from "../ui/dom.ts";

export interface Shield {
  element: HTMLIFrameElement;
  focus(): void;
  setCursor(cursor: string): void;
}

/** `listen` is called again when the frame has a new window, as after a dialog took it along. */
export function createShield(listen: (view: Window) => void): Shield {
  const element = html("iframe", { class: "shield", title: "Marking surface", hidden: "" });
  const page = (): HTMLElement | undefined => element.contentDocument?.documentElement;
  element.addEventListener("load", () => {
    page()!.style.cssText = "height:100%;touch-action:none;user-select:none";
    page()!.lang = "en";
    listen(element.contentWindow!);
  });
  return {
    element,
    focus() {
      element.focus({ preventScroll: true });
      element.contentWindow?.focus();
    },
    setCursor(cursor) {
      const style = page()?.style;
      if (style && style.cursor !== cursor) style.cursor = cursor;
    },
  };
}
