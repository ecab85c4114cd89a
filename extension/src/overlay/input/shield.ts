// While the user marks, a blank iframe covers the page and holds the focus. Clicks and keys go to
// its window, so none of the page's listeners gets them and no menu sees an outside click.

import { html } from "../ui/dom.ts";

export interface Shield {
  element: HTMLElement;
  /** Whether it has a window of its own. If not, its events pass through the page's window. */
  isFrame: boolean;
  focus(): void;
  setCursor(cursor: string): void;
}

const ATTRIBUTES = { class: "shield", title: "Marking surface", hidden: "" };

/** `listen` is called again whenever the iframe reloads, as after moving into a dialog. */
export function createShield(listen: (view: Window) => void): Shield {
  // In a sandbox each frame has an origin of its own, so a script cannot listen inside it.
  if (origin === "null" && location.protocol !== "file:") return createPlainShield();
  const element = html("iframe", ATTRIBUTES);
  const page = (): HTMLElement | undefined => element.contentDocument?.documentElement;
  element.addEventListener("load", () => {
    page()!.style.cssText = "height:100%;touch-action:none;user-select:none";
    page()!.lang = "en";
    listen(element.contentWindow!);
  });
  return {
    element,
    isFrame: true,
    // Focusing the element itself would send the page a focus event from outside its menu.
    focus: () => element.contentWindow?.focus(),
    setCursor: (cursor) => setCursor(page(), cursor),
  };
}

function createPlainShield(): Shield {
  const element = html("div", { ...ATTRIBUTES, title: undefined, tabindex: -1 });
  return {
    element,
    isFrame: false,
    focus: () => element.focus({ preventScroll: true }),
    setCursor: (cursor) => setCursor(element, cursor),
  };
}

function setCursor(element: HTMLElement | undefined, cursor: string): void {
  if (element && element.style.cursor !== cursor) element.style.cursor = cursor;
}
