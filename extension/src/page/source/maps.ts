// Pairs the frames that lie in compiled scripts with source maps, for the host to apply.

import type { ScriptMap, SourceFrame } from "../../wire.ts";
import { callAt } from "./compiled-jsx.ts";
import type { ProbedFrame } from "./frame.ts";
import { type MappedScript, mappedScript } from "./scripts.ts";

/** Leaves room in one message to the host. */
const MAX_CHARACTERS = 24_000_000;
/** Lines on each side of a call by which it is found again in a rebuilt script. */
const CONTEXT_LINES = [200, 20];
/** With one segment on each line, a map has no commas in its mappings. */
const WITHOUT_COLUMNS = /"mappings":\s*"[^",]+"/;

export async function withMaps(
  probed: ProbedFrame[],
): Promise<{ frames: SourceFrame[]; maps: ScriptMap[] }> {
  const names = [...new Set(probed.filter(({ compiled }) => compiled).map(({ file }) => file))];
  const loaded = await Promise.all(names.map((name) => mappedScript(name).catch(() => undefined)));
  const scripts = new Map<string, MappedScript>();
  let room = MAX_CHARACTERS;
  for (const [index, script] of loaded.entries()) {
    if (script?.map && (room -= script.map.length) > 0) scripts.set(names[index]!, script);
  }
  const frames = probed.map((found) => {
    if (!found.compiled) return found;
    const script = scripts.get(found.file);
    const frame = withLiteral(found, script?.lines);
    // The MDX compiler maps only the code in a document, and not its Markdown.
    const isMapped = script && !/\.mdx?$/.test(frame.literalFile ?? "");
    return (isMapped && inMap(frame, script)) || withoutMap(frame);
  });
  const used = [...scripts].filter(([name]) => frames.some(({ file }) => file === name));
  return { frames, maps: used.map(([script, { map }]) => ({ script, json: map })) };
}

/** The probe reads components alone, and the script also has the functions that they call. */
function withLiteral(frame: ProbedFrame, lines: string[] | undefined): ProbedFrame {
  const { line, column, outdated } = frame;
  const call = lines && line && column && !outdated ? callAt(lines, line, column) : undefined;
  return call ? { ...frame, literal: call.place, literalFile: call.file } : frame;
}

/** A line of generated code is worse than none. */
function withoutMap({ file, literal, literalFile, component }: ProbedFrame): SourceFrame {
  const isChunk = /^http[^?]*\.js$/.test(file);
  // Only a file can be given for the literal's place, and a bundle is none.
  if (!literal || (isChunk && !literalFile)) return { file: literalFile ?? file, component };
  return { file: literalFile ?? file, line: literal[0], column: literal[1], component };
}

/** The frame, at the place where the map describes its call. */
function inMap(frame: ProbedFrame, { map, lines, rebuilt }: MappedScript): SourceFrame | undefined {
  if (!lines || !frame.line || !frame.column) return frame;
  const moved = rebuilt === undefined ? 0 : shiftIn(rebuilt, lines, frame.line - 1);
  if (moved === undefined) return undefined;
  const isByLine = WITHOUT_COLUMNS.test(map) && !map.includes('"sections"');
  if (!isByLine) return { ...frame, line: frame.line + moved };
  const line = lineOfTag(lines, frame.line, frame.column);
  const outdated = frame.outdated || !line || undefined;
  return { ...frame, line: (line ?? frame.line) + moved, column: undefined, outdated };
}

/** By how many lines an edit elsewhere in a bundle has moved the line at `index`. */
function shiftIn(rebuilt: string, lines: string[], index: number): number | undefined {
  for (const context of CONTEXT_LINES) {
    const first = Math.max(0, index - context);
    const around = lines.slice(first, index + context).join("\n");
    const at = rebuilt.indexOf(around);
    if (around && at >= 0 && at === rebuilt.lastIndexOf(around))
      return rebuilt.slice(0, at).split("\n").length - 1 - first;
  }
}

/**
 * A map without columns places each line by the code that it starts with. Before a call that may
 * be the end of another tag, while the next line starts with the call's own first prop.
 */
function lineOfTag(lines: string[], line: number, column: number): number | undefined {
  const [own = "", next = ""] = lines.slice(line - 1, line + 1);
  if (/^\s*(\/\*.*?\*\/\s*)?(\(0, ?)?[\w$.[\]"]*\)?$/.test(own.slice(0, column - 1))) return line;
  const startsWithChild = /^\s*children: [^[].*jsx/.test(next);
  return own.endsWith("{") && !startsWithChild ? line + 1 : undefined;
}
