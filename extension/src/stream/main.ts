// The offscreen document. It reads the video of hidden tabs, which a service worker cannot do.

import type { StreamForWorker } from "../shared/messages.ts";
import { peerOn } from "../shared/peer.ts";
import { TabVideo } from "./tab-video.ts";

const videos = new Map<number, TabVideo>();
const port = chrome.runtime.connect({ name: "stream" });

peerOn<object, StreamForWorker>(port, {
  async start(tabId, streamId, view) {
    videos.set(tabId, await TabVideo.start(streamId, view));
  },
  stop(tabId) {
    videos.get(tabId)?.stop();
    videos.delete(tabId);
  },
  findMarker: (tabId, view) => videos.get(tabId)!.findMarker(view),
  picture: (tabId, view) => videos.get(tabId)!.picture(view),
});
// No video may outlast the worker that would have stopped it.
port.onDisconnect.addListener(() => close());
