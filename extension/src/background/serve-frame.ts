// Answers the panel's frame. A page can embed the same document, but cannot know the overlay's
// secret, and a frame without it is never shown or told anything.

import { randomId } from "../shared/ids.ts";
import type { FrameForWorker, WorkerForFrame } from "../shared/messages.ts";
import { type Handlers, peerOn } from "../shared/peer.ts";
import { dataUrl, picturesOf } from "../shared/pictures.ts";
import type { TextFormat } from "../wire.ts";
import { type ContentScript, onStarted, scripts } from "./content-scripts.ts";
import { draftsOf, keepPicture, keptPictures, recallAnswer, rememberAnswer } from "./drafts.ts";
import { callHost } from "./host.ts";
import { queuedNotes } from "./outbox.ts";

export function serveFrame(port: chrome.runtime.Port, secret: string, tabId: number): void {
  const handlers = Promise.withResolvers<Handlers<WorkerForFrame>>();
  const frame = peerOn<FrameForWorker, WorkerForFrame>(port, handlers.promise);
  let paired: ContentScript;
  const pair = (script?: ContentScript) => {
    if (script?.tabId !== tabId || script.secret !== secret) return;
    paired = script;
    script.frame = frame;
    handlers.resolve(handlersFor(() => paired));
    script.overlay.notify("handlePanelEvent", { type: "ready" });
  };
  // After a worker restart, the frame or the overlay may reconnect first.
  port.onDisconnect.addListener(onStarted.listen(pair));
  pair(scripts.get(tabId));
}

function handlersFor(script: () => ContentScript): Handlers<WorkerForFrame> {
  return {
    emit: (event) => script().overlay.notify("handlePanelEvent", event),
    async picture(id) {
      const [kept] = await keptPictures([id]);
      return dataUrl((kept ?? (await callHost("picture", { id }))).base64);
    },
    keepPicture,
    render: (format, urls) => render(script().origin, format, urls),
    loadReply: recallAnswer,
    saveReply: rememberAnswer,
    openStatus: () => chrome.runtime.openOptionsPage(),
  };
}

async function render(origin: string, format: TextFormat, urls: string[]): Promise<string> {
  const drafts = (await draftsOf(origin)).filter(({ isEdit }) => !isEdit);
  const unsent = [...drafts, ...queuedNotes(origin)];
  const site = await callHost("site", { url: origin });
  const submissionOf = async (url: string) => {
    const notes = unsent.filter((saved) => saved.url === url).map((saved) => saved.draft);
    const pictures = format === "json" ? await keptPictures(picturesOf(notes)) : [];
    return { id: randomId(), url, title: "", live: false, notes, pictures };
  };
  const notes = site.notes.filter(({ url }) => urls.includes(url)).map(({ id }) => id);
  return callHost("render", { format, drafts: await Promise.all(urls.map(submissionOf)), notes });
}
