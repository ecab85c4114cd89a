// Answers the panel's frame. A page can embed the same document, but cannot know the overlay's
// secret, and a frame without it is never shown or told anything.

import type { FrameForWorker, WorkerForFrame } from "../shared/messages.ts";
import { type Handlers, peerOn } from "../shared/peer.ts";
import { dataUrl } from "../shared/pictures.ts";
import { type ContentScript, onStarted, scripts, scriptsOf } from "./content-scripts.ts";
import { keepPicture, keptPictures, recallAnswer, rememberAnswer } from "./drafts.ts";
import { callHost } from "./host.ts";
import { render } from "./render.ts";

export function serveFrame(port: chrome.runtime.Port, secret: string, tabId: number): void {
  const handlers = Promise.withResolvers<Handlers<WorkerForFrame>>();
  const frame = peerOn<FrameForWorker, WorkerForFrame>(port, handlers.promise);
  let paired: ContentScript;
  const pair = (script?: ContentScript) => {
    if (script?.tabId !== tabId || script.secret !== secret) return;
    paired = script;
    script.frame = frame;
    handlers.resolve(panelHandlersFor(() => paired));
    script.overlay.notify("handlePanelEvent", { type: "ready" });
  };
  // After a worker restart, the frame or the overlay may reconnect first.
  port.onDisconnect.addListener(onStarted.listen(pair));
  pair(scripts.get(tabId));
}

export function panelHandlersFor(script: () => ContentScript): Handlers<WorkerForFrame> {
  return {
    emit: (event) => script().overlay.notify("handlePanelEvent", event),
    async picture(id) {
      const [kept] = await keptPictures([id]);
      return dataUrl((kept ?? (await callHost("picture", { id }))).base64);
    },
    keepPicture,
    render: (format, urls) => render(script(), format, urls),
    loadReply: recallAnswer,
    saveReply(id, text) {
      for (const other of scriptsOf(script().origin))
        if (other !== script()) other.frame?.notify("setReply", id, text);
      return rememberAnswer(id, text);
    },
    openStatus: () => chrome.runtime.openOptionsPage(),
  };
}
