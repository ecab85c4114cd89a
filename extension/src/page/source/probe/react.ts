// React 18 keeps the compiler's source on each fiber, and React 19 a stack trace. The React in
// Next.js 14 keeps neither. Where a stack is missing or outdated, the component's code is read.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";
import { callsMaking, currentOf, type Fiber, latestElement, wasHotUpdated } from "./fiber.ts";
import { type ComponentType, nameOf, placeOf } from "./jsx.ts";

const MAX_OWNERS = 300;
const LIBRARY: ProbedFrame = { file: "" };
const UNKNOWN: ProbedFrame = { file: "?" };

export function react(element: Element, wanted = MAX_FRAMES): ProbedFrame[] | undefined {
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  if (!key) return;
  const frames: ProbedFrame[] = [];
  let at: Fiber | undefined = Reflect.get(element, key);
  for (let depth = 0; at && depth < MAX_OWNERS && frames.length < wanted; depth++) {
    at = currentOf(at);
    const frame = at._debugSource ? placeOf(at._debugSource) : frameOf(at);
    // A library's component can be dozens of components deep. One frame stands for them all.
    if (frame.file || frames.at(-1)?.file !== "") {
      const component = depth > 0 ? nameOf((at.type ?? at) as ComponentType) : undefined;
      frames.push({ ...frame, component });
    }
    at = at._debugOwner ?? at.owner;
  }
  return frames;
}

function frameOf(fiber: Fiber): ProbedFrame {
  const latest = latestElement(fiber);
  const stack = (latest?._debugStack ?? fiber._debugStack ?? fiber.debugStack)?.stack;
  const caller = stack ? callerIn(stack) : undefined;
  if (caller === LIBRARY) return caller;

  const owner = fiber._debugOwner;
  const calls = callsMaking(fiber);
  const atColumn = calls.filter(({ columns }) => columns?.includes(caller?.column ?? 0) ?? true);
  const wasEdited = !latest && !!owner && wasHotUpdated(currentOf(owner));
  // React reuses a fiber when its owner returns another tag of the same name.
  const twins = calls.filter(({ type }) => type === atColumn[0]?.type);
  const mayBeReused = !latest && !!fiber.alternate && calls.length > 0 && twins.length !== 1;
  if (caller?.compiled && !wasEdited && !mayBeReused) {
    const call = atColumn.length === 1 ? atColumn[0] : undefined;
    return { ...caller, literal: call?.place, literalFile: call?.file ?? atColumn[0]?.file };
  }

  const [call] = calls;
  const [line, column] = (calls.length === 1 && call!.place) || [];
  if (call?.file) return { file: call.file, line, column };
  if (!caller?.compiled) return call?.place ? UNKNOWN : (caller ?? LIBRARY);
  // The stack still says which file it is.
  return { ...caller, outdated: true, literal: line ? [line, column!] : undefined };
}

/** The first line of the stack is React's own `jsx`, and the second is what called it. */
function callerIn(stack: string): ProbedFrame {
  const caller = stack.split("\n").filter((line) => /:\d+:\d+\)?$/.test(line))[1] ?? "";
  const [, file, line, column] = /([\w-]+:\/\/.*):(\d+):(\d+)\)?$/.exec(caller) ?? [];
  // React stops recording after 10,000 elements in a second, and gives a stand-in.
  if (!file || caller.includes("UnknownOwner")) return UNKNOWN;
  if (/^[^?]*node_modules/.test(file)) return LIBRARY;
  return { file, line: Number(line), column: Number(column), compiled: true };
}
