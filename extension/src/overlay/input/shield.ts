// While the user marks, a blank iframe covers the page and holds the focus. Clicks and keys go to
// its window, so none of the page's listeners gets them and no menu sees an outside click.

import { html } from "../ui/dom.ts";

export interface Shield {
  element: HTMLIFrameElement;
  focus(): void;
  setCursor(cursor: string): void;
}

/** `listen` is called again whenever the iframe reloads, as after moving into a dialog. */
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
