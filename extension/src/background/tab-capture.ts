// Screenshots of a tab. None leaves this file with a secret field in it.

import { AppError, hiddenTab } from "../shared/errors.ts";
import { randomId } from "../shared/ids.ts";
import type { Framed, Framing, Shot } from "../shared/shot.ts";
import type { Crop, Draft, Picture, Quality, Rect } from "../wire.ts";
import type { ContentScript } from "./content-scripts.ts";
import { keepPicture } from "./drafts.ts";
import { frameOf, isCaptured } from "./hidden-tabs.ts";
import { Overview } from "./overview.ts";
import { type Image, Painting, scaleForMarks } from "./painting.ts";

/** The browser allows two screenshots in this time, except after a user gesture. */
const QUOTA_MS = 1000;
const MIN_WAIT_MS = 40;

type Taken = { shotId: string; quality?: Quality };

let switches = 0;
let lastTwo = [0, 0];

export function recordTabSwitch(): void {
  switches++;
}

/** Holds only the latest screenshot, since a page takes one at a time. */
export class TabCapture {
  #held: { shotId: string; base64: string } | undefined;
  #overview: Overview | undefined;

  constructor(
    private script: ContentScript,
    private windowId: number,
  ) {}

  async captureTab(): Promise<Taken | { waitMs: number }> {
    const { tabId } = this.script;
    if (!isCaptured(tabId)) return this.#screenshot();
    // The front tab of a covered window gives exact pixels, now that it draws.
    const { active } = await chrome.tabs.get(tabId);
    const exact = active && (await this.#screenshot().catch(() => undefined));
    return exact || { ...this.#hold(await frameOf(this.script)), quality: "approximate" };
  }

  async #screenshot(): Promise<Taken | { waitMs: number }> {
    const [switchesBefore, startedAt] = [switches, Date.now()];
    // Not awaited first: the user's gesture, which lifts the quota, ends with this task.
    const before = chrome.tabs.get(this.script.tabId);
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
    return this.#hold(result.slice(result.indexOf(",") + 1));
  }

  #hold(base64: string): Taken {
    this.#held = { shotId: randomId(), base64 };
    return { shotId: this.#held.shotId };
  }

  /** The shot, in base64. */
  async readShot(shot: Shot): Promise<string> {
    if (shot.secrets.length === 0 && !shot.area) return this.#take(shot);
    return this.#decoded(shot, (whole, scale) =>
      new Painting(whole, shot.secrets, shot.area ?? whole.area, scale).base64(),
    );
  }

  /** Makes the pictures of notes, and keeps them for drafts. */
  frame(shot: Shot, { marks, crops, pictures }: Framing): Promise<Framed> {
    return this.#decoded(shot, async (whole, scale) => {
      const paint = (area: Rect, at = scaleForMarks(area)) =>
        new Painting(whole, shot.secrets, area, at);
      const keep = async (painting: Painting) => keepPicture(await painting.base64());
      const crop = async (area: Rect): Promise<Crop> => ({
        picture: await keep(paint(area, scale)),
        area,
      });
      const own = (id: string) => marks.filter(({ note }) => note === id);
      const [cut, marked] = await Promise.all([
        Promise.all(crops.map((area) => crop(inWholePixels(area, whole, scale)))),
        Promise.all(pictures.map(({ note, area }) => keep(paint(area).withMarks(own(note))))),
      ]);
      this.#overview = new Overview(paint(whole.area), marks);
      return { crops: cut, pictures: marked };
    });
  }

  /** The picture for a submission of these notes, if the latest shot shows any of them. */
  async overviewOf(notes: Draft[]): Promise<Picture | undefined> {
    const base64 = await this.#overview?.of(notes);
    return base64 ? { id: randomId(), base64 } : undefined;
  }

  /** Removes and returns the screenshot. It is lost if the worker has restarted. */
  #take({ id }: Shot): string {
    const held = this.#held;
    this.#held = undefined;
    if (held?.shotId === id) return held.base64;
    throw new AppError("unavailable", "The picture was interrupted. Try again.");
  }

  async #decoded<T>(shot: Shot, use: (whole: Image, scale: number) => Promise<T>): Promise<T> {
    const pixels = await createImageBitmap(new Blob([Uint8Array.fromBase64(this.#take(shot))]));
    const scale = pixels.width / shot.width;
    const area = { x: 0, y: 0, w: shot.width, h: pixels.height / scale };
    return use({ pixels, area }, scale).finally(() => pixels.close());
  }
}

function inWholePixels(wanted: Rect, { pixels }: Image, scale: number): Rect {
  const left = Math.max(0, Math.round(wanted.x * scale));
  const top = Math.max(0, Math.round(wanted.y * scale));
  const width = Math.min(pixels.width, Math.round((wanted.x + wanted.w) * scale)) - left;
  const height = Math.min(pixels.height, Math.round((wanted.y + wanted.h) * scale)) - top;
  if (width < 1 || height < 1) throw new AppError("invalid", "This area is out of view.");
  return { x: left / scale, y: top / scale, w: width / scale, h: height / scale };
}
