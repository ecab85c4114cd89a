// The extension's frame in the page. It talks only to the service worker, never to its parent.

import { mountPanel } from "../panel/mount.tsx";
import type { FrameForWorker, PanelEvent, WorkerForFrame } from "../shared/messages.ts";
import type { PanelServices } from "../shared/panel.ts";
import { connectToWorker } from "../shared/peer.ts";
import { Signal } from "../shared/signal.ts";
import { followStoredKeys } from "../shared/stored-keys.ts";
import type { NoteId } from "../wire.ts";
import { keepEarlyKeys } from "./early-keys.ts";

const onReply = new Signal<[NoteId, string]>();
const worker = connectToWorker<WorkerForFrame, FrameForWorker>(`frame:${location.hash.slice(1)}`, {
  show(panelState) {
    draw(panelState);
    earlyKeys.settle(panelState !== null);
    document.body.dataset.ready = "";
    // The observer does not fire while the frame is hidden or the height is unchanged.
    reportHeight();
  },
  takeFocus() {
    earlyKeys.expect();
    window.focus();
  },
  setReply: (id, text) => onReply.emit(id, text),
});

const emit = (event: PanelEvent) => worker.notify("emit", event);
const services: PanelServices = {
  picture: (id) => worker.call("picture", id),
  keepPicture: (base64) => worker.call("keepPicture", base64),
  render: (format, urls) => worker.call("render", format, urls),
  loadReply: (id) => worker.call("loadReply", id),
  saveReply: (id, text) => worker.notify("saveReply", id, text),
  watchReply: (id, listener) => onReply.listen((note, text) => note === id && listener(text)),
  openStatus: () => worker.notify("openStatus"),
};

const container = document.body.appendChild(document.createElement("main"));
const draw = mountPanel(container, { emit, services });
const earlyKeys = keepEarlyKeys();
followStoredKeys();

function reportHeight(): void {
  const height = Math.ceil(container.getBoundingClientRect().height);
  if (height > 0) emit({ type: "resize", height });
}

new ResizeObserver(reportHeight).observe(container);
document.documentElement.style.overflow = "hidden";

// If the overlay focuses the frame just after a card has focused its field, the field loses it.
let lastFocused: HTMLElement | undefined;
addEventListener("focusin", ({ target }) => (lastFocused = target as HTMLElement));
addEventListener("focus", () => {
  if (document.activeElement === document.body) lastFocused?.focus({ preventScroll: true });
});
