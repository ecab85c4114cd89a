// React 18 keeps the compiler's source on each fiber. React 19 keeps a stack trace in its place.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";
import { type ComponentType, type JsxSource, nameOf, placeOf } from "./jsx.ts";

interface ReactElement {
  props?: Props;
  _debugStack?: Error;
}

type Props = { children?: unknown } | unknown[];

/** A fiber, or the record of a server component, whose fields have no underscore. */
interface Owner {
  type?: ComponentType;
  name?: string;
  return?: Owner;
  alternate?: Owner;
  memoizedProps?: Props;
  _debugSource?: JsxSource;
  _debugStack?: Error;
  debugStack?: Error;
  _debugOwner?: Owner;
  owner?: Owner;
}

export function react(element: Element): ProbedFrame[] | undefined {
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  if (!key) return;
  const frames: ProbedFrame[] = [];
  let at: Owner | undefined = Reflect.get(element, key);
  let props: Props | undefined = Reflect.get(element, key.replace("Fiber", "Props"));
  while (at && frames.length < MAX_FRAMES) {
    const stack = (latestStack(at, props) ?? at._debugStack ?? at.debugStack)?.stack;
    frames.push({
      ...(stack ? callerIn(stack) : placeOf(at._debugSource)),
      component: frames.length > 0 ? nameOf(at.type ?? at) : undefined,
    });
    at = at._debugOwner ?? at.owner;
    props = at?.memoizedProps;
  }
  return frames;
}

/**
 * A fiber keeps the stack of its first render, though an edit or another branch of a condition
 * made its latest. That render's element is among its parent's children.
 */
function latestStack({ return: parent }: Owner, props: Props | undefined): Error | undefined {
  const siblings = [parent?.memoizedProps, parent?.alternate?.memoizedProps].flatMap((outer) =>
    Array.isArray(outer) ? outer : outer?.children,
  ) as (ReactElement | undefined)[];
  return siblings.find((sibling) => props && sibling?.props === props)?._debugStack;
}

/** The first line of the stack is React's own `jsx`, and the second is what called it. */
function callerIn(stack: string): ProbedFrame {
  const caller = stack.split("\n").filter((line) => /:\d+:\d+\)?$/.test(line))[1] ?? "";
  const [, file, line, column] = /([\w-]+:\/\/.*):(\d+):(\d+)\)?$/.exec(caller) ?? [];
  // React stops recording after 10,000 elements in a second, and gives a stand-in.
  if (!file || caller.includes("UnknownOwner")) return { file: "?" };
  if (/^[^?]*node_modules/.test(file)) return { file: "" };
  return { file, line: Number(line), column: Number(column), compiled: true };
}
