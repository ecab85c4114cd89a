// Answers the panel's frame. A page can embed the same document, but cannot know the overlay's
// secret, and a frame without it is never shown or told anything.

import { randomId } from "../shared/ids.ts";
import type { FrameForWorker, WorkerForFrame } from "../shared/messages.ts";
import { type Handlers, peerOn } from "../shared/peer.ts";
import { dataUrl, picturesOf } from "../shared/pictures.ts";
import type { TextFormat } from "../wire.ts";
import { draftsOf, keepPicture, keptPictures, recallAnswer, rememberAnswer } from "./drafts.ts";
import { callHost } from "./host.ts";
import { queuedNotes } from "./outbox.ts";
import { onPage, type Page, pages } from "./pages.ts";

export function serveFrame(port: chrome.runtime.Port, secret: string, tabId: number): void {
  const handlers = Promise.withResolvers<Handlers<WorkerForFrame>>();
  const frame = peerOn<FrameForWorker, WorkerForFrame>(port, handlers.promise);
  let paired: Page;
  const pair = (page?: Page) => {
    if (page?.tabId !== tabId || page.secret !== secret) return;
    paired = page;
    page.frame = frame;
    handlers.resolve(handlersFor(() => paired));
    page.overlay.tell("hearPanel", { type: "ready" });
  };
  // After a restart of the service worker, either of the two may be back first.
  port.onDisconnect.addListener(onPage.listen(pair));
  pair(pages.get(tabId));
}

function handlersFor(page: () => Page): Handlers<WorkerForFrame> {
  return {
    tell: (event) => page().overlay.tell("hearPanel", event),
    async picture(id) {
      const [kept] = await keptPictures([id]);
      return dataUrl((kept ?? (await callHost("picture", { id }))).base64);
    },
    keepPicture,
    render: (format, urls) => render(page().origin, format, urls),
    recall: recallAnswer,
    remember: rememberAnswer,
    openStatus: () => chrome.runtime.openOptionsPage(),
  };
}

async function render(origin: string, format: TextFormat, urls: string[]): Promise<string> {
  const drafts = (await draftsOf(origin)).filter(({ isEdit }) => !isEdit);
  const unsent = [...drafts, ...queuedNotes(origin)];
  const site = await callHost("site", { url: origin });
  const pageOf = async (url: string) => {
    const notes = unsent.filter((saved) => saved.url === url).map((saved) => saved.draft);
    const pictures = format === "json" ? await keptPictures(picturesOf(notes)) : [];
    return { id: randomId(), url, title: "", live: false, notes, pictures };
  };
  const notes = site.notes.filter(({ url }) => urls.includes(url)).map(({ id }) => id);
  return callHost("render", { format, drafts: await Promise.all(urls.map(pageOf)), notes });
}
