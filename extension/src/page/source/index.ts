// Collects the clues to an element's source. The probe's answers come from the page's world, so
// they are validated here, and checked against the project's files in Rust.

import type { RenderedTag, SourceProbe, SourceTrail } from "../../wire.ts";
import { ANSWER, ASK, ASK_NOW, detailOf, emit } from "./events.ts";
import { MAX_FRAMES, type ProbedFrame } from "./frame.ts";
import { withMaps } from "./maps.ts";
import { sketchOf } from "./sketch.ts";

/** A page without a probe never answers. */
const TIMEOUT_MS = 2000;
/** Submit waits for the trail, and must not wait for a host that is stuck. */
const HOST_TIMEOUT_MS = 5000;
const MAX_ITEMS = 200;

/**
 * The trail to keep on a marked element. `locate` is the host call of that name; without it, or
 * when it fails, the trail still serves for a search. Never rejects.
 */
export async function trailOf(
  element: Element,
  locate?: (probe: SourceProbe) => Promise<SourceTrail>,
): Promise<SourceTrail> {
  const [sketch, probed] = await Promise.all([
    sketchOf(element),
    locate && isOpen(element) ? ask(element) : [],
  ]);
  if (!locate || probed.length === 0) return sketch;

  const { frames, maps } = await withMaps(probed);
  const trail = { ...sketch, frames, enclosing: probed[0]?.enclosing };
  const late = new Promise<never>((_, reject) => setTimeout(reject, HOST_TIMEOUT_MS));
  const located = Promise.race([locate({ trail, maps }), late]);
  return located.catch(() => (maps.length > 0 ? sketch : trail));
}

/** The probe cannot see into a closed shadow root, and would answer for its host. */
const isOpen = (element: Element): boolean =>
  (element.getRootNode() as ShadowRoot).mode !== "closed";

/** An element's first frames, from the frameworks that can answer at once. */
export function framesNow(element: Element, wanted = MAX_FRAMES): ProbedFrame[] {
  let frames: ProbedFrame[] = [];
  const handle = (event: Event): void => void (frames = readFrames(detailOf(event)));
  element.ownerDocument.addEventListener(ANSWER, handle);
  if (isOpen(element)) emit(element, ASK_NOW, String(wanted));
  element.ownerDocument.removeEventListener(ANSWER, handle);
  return frames;
}

function ask(element: Element): Promise<ProbedFrame[]> {
  return new Promise((resolve) => {
    const id = Math.random().toString(36).slice(2);
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    signal.addEventListener("abort", () => resolve([]));
    const handle = (event: Event): void => resolve(readFrames(detailOf(event)));
    element.ownerDocument.addEventListener(ANSWER + id, handle, { once: true, signal });
    emit(element, ASK, id);
  });
}

const words = (value: unknown): string | undefined =>
  typeof value === "string" ? value.slice(0, 2000).toWellFormed() : undefined;

const position = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 && value === value >>> 0 ? value : undefined;

const shortNumber = (value: unknown): number => Number(value) & 0xffff;

const listOf = <T>(value: unknown, read: (item: never) => T): T[] | undefined =>
  Array.isArray(value)
    ? (value.slice(0, MAX_ITEMS) as never[]).map((item) => read(item))
    : undefined;

function readTag({ names, props, classes, branches, place }: Record<string, unknown>): RenderedTag {
  const [index, count] = listOf(place, shortNumber) ?? [];
  const readProp = ([name, hash]: unknown[]): [string, number | null] => [
    words(name) ?? "",
    hash === null ? null : shortNumber(hash),
  ];
  return {
    names: listOf(names, (name) => words(name) ?? "") ?? [],
    props: listOf(props, readProp) ?? [],
    classes: listOf(classes, shortNumber) ?? [],
    branches: listOf(branches, shortNumber) ?? [],
    place: count ? [index!, count] : undefined,
  };
}

function lineAndColumn(value: unknown): [number, number] | undefined {
  const [line, column] = listOf(value, position) ?? [];
  return line && column ? [line, column] : undefined;
}

function readFrames(json: string): ProbedFrame[] {
  try {
    const frames: Record<string, unknown>[] = JSON.parse(json);
    return frames.slice(0, MAX_FRAMES).map((frame) => ({
      file: words(frame.file) ?? "",
      line: position(frame.line),
      column: position(frame.column),
      component: words(frame.component),
      tag: words(frame.tag),
      written: listOf(frame.written, readTag),
      render: listOf(frame.render, shortNumber),
      compiled: frame.compiled === true,
      literal: lineAndColumn(frame.literal),
      literalFile: words(frame.literalFile),
      tagPath: words(frame.tagPath),
      outdated: frame.outdated === true || undefined,
      enclosing: frame.enclosing === true || undefined,
    }));
  } catch {
    return [];
  }
}
