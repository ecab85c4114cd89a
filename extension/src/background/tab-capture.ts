// Screenshots of a tab. Each is taken on request and used once, so none is stale.

import { AppError, hiddenTab } from "../shared/errors.ts";
import { randomId } from "../shared/ids.ts";
import type { ShotId } from "../shared/messages.ts";
import { base64Of } from "../shared/pictures.ts";
import type { Crop, Rect } from "../wire.ts";
import { keepPicture } from "./drafts.ts";

/** The browser allows two screenshots in this time, except after a user gesture. */
const QUOTA_MS = 1000;
const MIN_WAIT_MS = 40;

let switches = 0;
let lastTwo = [0, 0];

export function recordTabSwitch(): void {
  switches++;
}

/** Holds only the latest screenshot, since a page takes one at a time. */
export class TabCapture {
  #held: { shotId: ShotId; base64: string } | undefined;

  constructor(
    private tabId: number,
    private windowId: number,
  ) {}

  async captureTab(): Promise<{ shotId: ShotId } | { waitMs: number }> {
    const [switchesBefore, startedAt] = [switches, Date.now()];
    // Not awaited first: the user's gesture, which lifts the quota, ends with this task.
    const before = chrome.tabs.get(this.tabId);
    const picture = chrome.tabs.captureVisibleTab(this.windowId, { format: "png" }).catch(String);
    const { active, windowId } = await before;
    if (!active) throw hiddenTab();
    const result = await picture;
    // The browser captures whichever tab the window shows by then.
    if (windowId !== this.windowId || switches !== switchesBefore) {
      this.windowId = windowId;
      return { waitMs: 0 };
    }
    if (!result.startsWith("data:")) {
      if (result.includes("MAX_CAPTURE")) {
        return { waitMs: Math.max(MIN_WAIT_MS, lastTwo[0]! + QUOTA_MS - Date.now()) };
      }
      const advice = "Ask the person to bring the window into view, and try again.";
      throw new AppError("hidden", `The browser could not take a picture (${result}). ${advice}`);
    }
    lastTwo = [lastTwo[1]!, startedAt];
    this.#held = { shotId: randomId(), base64: result.slice(result.indexOf(",") + 1) };
    return { shotId: this.#held.shotId };
  }

  /** Removes and returns the screenshot. It is lost if the worker has restarted. */
  take(shotId: ShotId | null): string | undefined {
    const held = this.#held;
    this.#held = undefined;
    return held?.shotId === shotId ? held.base64 : undefined;
  }

  readShot(shotId: ShotId): string {
    const base64 = this.take(shotId);
    if (!base64) throw new AppError("unavailable", "The picture was interrupted. Try again.");
    return base64;
  }

  /** Cuts areas, in CSS pixels, from a shot, and keeps them for drafts. */
  async crop(shotId: ShotId, areas: Rect[], viewportWidth: number): Promise<Crop[]> {
    const whole = await createImageBitmap(new Blob([Uint8Array.fromBase64(this.readShot(shotId))]));
    const scale = whole.width / viewportWidth;
    return Promise.all(areas.map((area) => cut(whole, area, scale))).finally(() => whole.close());
  }
}

async function cut(whole: ImageBitmap, wanted: Rect, scale: number): Promise<Crop> {
  const left = Math.max(0, Math.round(wanted.x * scale));
  const top = Math.max(0, Math.round(wanted.y * scale));
  const width = Math.min(whole.width, Math.round((wanted.x + wanted.w) * scale)) - left;
  const height = Math.min(whole.height, Math.round((wanted.y + wanted.h) * scale)) - top;
  if (width < 1 || height < 1) throw new AppError("invalid", "This area is out of view.");
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { willReadFrequently: true })!.drawImage(whole, -left, -top);
  return {
    picture: await keepPicture(await base64Of(await canvas.convertToBlob())),
    area: { x: left / scale, y: top / scale, w: width / scale, h: height / scale },
  };
}
