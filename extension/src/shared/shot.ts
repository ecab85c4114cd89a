// What the page and the service worker tell each other about a screenshot.

import type { Crop, MarkKind, NoteId, PictureId, Point, Quality, Rect } from "../wire.ts";

/** A picture of the viewport that the service worker holds for a moment. In CSS pixels. */
export interface Shot {
  id: string;
  width: number;
  /** Where secret fields were. They are painted over before any use. */
  secrets: Rect[];
  quality?: Quality;
  /** The part that is wanted, if not all of it. */
  area?: Rect;
}

/** The state of a page's viewport. Its size is in CSS pixels. */
export interface PageView {
  url: string;
  isHidden: boolean;
  width: number;
  height: number;
  pixelRatio: number;
}

/** A mark, where it was in a shot. */
export interface DrawnMark {
  note: NoteId;
  /** Its `markKey`. */
  key: string;
  type: MarkKind;
  color: string;
  /** An SVG path, to be moved by `shift`. */
  outline: string;
  shift: Point;
  /** A note has one pin. It is drawn on the first of its marks. */
  pin: Point;
  number: number;
  /** A label's words. */
  words: string;
}

/** The pictures to make of one shot. */
export interface Framing {
  /** Every draft's marks that are in view. */
  marks: DrawnMark[];
  /** Areas to keep as they are. */
  crops: Rect[];
  /** Areas to keep with one note's marks drawn on them. */
  pictures: { note: NoteId; area: Rect }[];
}

/** In the order of their `Framing`. */
export interface Framed {
  crops: Crop[];
  pictures: PictureId[];
}
