// The panel as an extension iframe, which the page can neither read nor write.

import { createElement } from "../shared/elements.ts";
import type { PanelEvent, PanelState } from "../shared/messages.ts";
import { maxPanelHeight, stylePanel } from "../shared/panel-box.ts";
import { cardKey, type Panel, type PanelAction, type PanelView } from "../shared/panel.ts";
import type { Theme } from "../shared/theme.ts";

const TYPING_PAUSE_MS = 150;

export class FramedPanel implements Panel {
  readonly element = createElement("iframe");
  #shown: { view: PanelView; theme: Theme } | undefined;
  #ready = false;
  #changedAt = -Infinity;

  constructor(
    secret: string,
    private draw: (panelState: PanelState) => void,
    private onAction: (action: PanelAction) => void,
  ) {
    this.element.src = `${chrome.runtime.getURL("frame.html")}#${secret}`;
    this.element.title = "Annotation panel";
    // A page with `Cross-Origin-Embedder-Policy` blocks the iframe without this.
    this.element.toggleAttribute("credentialless", true);
    stylePanel(this.element);
    addEventListener("resize", () => this.#shown && this.#send());
  }

  get loading(): boolean {
    return !this.#ready;
  }

  show(view: PanelView, theme: Theme): void {
    const opening = !this.#shown || cardKey(this.#shown.view) !== cardKey(view);
    this.#shown = { view, theme };
    this.#changedAt = performance.now();
    this.element.dataset.theme = theme;
    this.#send();
    if (!opening) return;
    // It gets the focus at once, but stays transparent until it has its new height.
    Object.assign(this.element.style, { visibility: "", opacity: "0" });
    // Until the frame has loaded, the overlay handles typing for it.
    if (this.#ready) this.element.contentWindow?.focus();
  }

  hide(): void {
    if (!this.#shown) return;
    this.#shown = undefined;
    this.element.style.visibility = "hidden";
    this.#send();
  }

  handle(event: PanelEvent): void {
    if (event.type === "ready") {
      this.#focusWhenIdle();
    } else if (event.type === "resize") {
      Object.assign(this.element.style, { height: `${event.height}px`, opacity: "" });
    } else if (event.type === "change") {
      // JSON drops a key that was cleared.
      this.onAction({
        ...event,
        change: { intent: undefined, severity: undefined, ...event.change },
      });
    } else {
      this.onAction(event);
    }
  }

  /** Moves the focus during a pause in typing, since a key in flight would be lost. */
  #focusWhenIdle(): void {
    const wait = this.#ready ? 0 : this.#changedAt + TYPING_PAUSE_MS - performance.now();
    if (wait > 0) return void setTimeout(() => this.#focusWhenIdle(), wait);
    this.#ready = true;
    this.#send();
    if (this.#shown) this.element.contentWindow?.focus();
  }

  #send(): void {
    // The card reads the comment once, so it must not be drawn while the overlay still adds to it.
    if (!this.#ready) return;
    this.draw(this.#shown ? { ...this.#shown, maxHeight: maxPanelHeight() } : null);
  }
}
