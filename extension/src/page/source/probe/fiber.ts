// React's tree, and what it still knows of the latest render.

import { callsIn, type JsxCall } from "../compiled-jsx.ts";
import type { ComponentType, JsxSource } from "./jsx.ts";

export type Props = Record<string, unknown>;

/** A fiber, or the record of a server component, whose fields have no underscore. */
export interface Fiber {
  type?: ComponentType | string;
  /** The type as it was before any hot update. */
  elementType?: ComponentType;
  name?: string;
  return?: Fiber;
  child?: Fiber;
  sibling?: Fiber;
  alternate?: Fiber;
  /** On the root. */
  stateNode?: { current?: Fiber };
  memoizedProps?: Props;
  _debugSource?: JsxSource;
  _debugStack?: Error;
  debugStack?: Error;
  _debugOwner?: Fiber;
  owner?: Fiber;
}

interface ReactElement {
  $$typeof?: symbol;
  props?: Props;
  _debugStack?: Error;
}

/** What stands in for a value that is loaded later, or comes from a server. */
interface Lazy {
  _payload?: { value?: unknown; _result?: { default?: unknown } };
}

/** How far above a fiber the tag may be that it was written in. */
const MAX_ANCESTORS = 40;

function loaded(value: unknown): unknown {
  const payload = (value as Lazy | undefined)?._payload;
  return payload ? (payload.value ?? payload._result?.default) : value;
}

/** The function inside `lazy`, `memo` and `forwardRef`. */
function functionOf(type: unknown): unknown {
  const inner = loaded(type) as ComponentType | undefined;
  return inner && typeof inner === "object" ? functionOf(inner.render ?? inner.type) : inner;
}

export function wasHotUpdated({ type, elementType }: Fiber): boolean {
  const first = functionOf(elementType);
  return first !== undefined && first !== functionOf(type);
}

/** React keeps two copies of a fiber, and either may be the current one. */
const propsOf = (fiber: Fiber): Props[] =>
  [fiber.memoizedProps, fiber.alternate?.memoizedProps].filter((props) => !!props);

const isSameFiber = (one?: Fiber, other?: Fiber): boolean =>
  one === other || (!!one && one.alternate === other);

/** The copy of a fiber that is on the page now. */
export function currentOf(fiber: Fiber): Fiber {
  if (!fiber.alternate || fiber.alternate.memoizedProps === fiber.memoizedProps) return fiber;
  const path = [];
  for (let at: Fiber | undefined = fiber; at; at = at.return) path.push(at);
  let current = path.pop()!.stateNode?.current;
  for (const step of path.toReversed()) {
    current = current?.child;
    while (current && !isSameFiber(current, step)) current = current.sibling;
  }
  return current ?? fiber;
}

/** Up to the component that made it. */
function* ancestorsOf(fiber: Fiber): Generator<Fiber> {
  let at = fiber.return;
  for (let left = MAX_ANCESTORS; at && left > 0; at = at.return, left--) {
    if (isSameFiber(at, fiber._debugOwner)) return;
    yield at;
  }
}

function findElement(children: unknown, props: Props): ReactElement | undefined {
  const child = loaded(children) as ReactElement | unknown[] | undefined;
  if (!Array.isArray(child)) return child?.props === props ? child : undefined;
  for (const each of child) {
    const found = findElement(each, props);
    if (found) return found;
  }
}

/**
 * A fiber keeps the stack of its first render, though an edit or another branch of a condition
 * made its latest. That render's element is in the props of an ancestor, unless a component
 * returned it.
 */
export function latestElement(fiber: Fiber): ReactElement | undefined {
  const props = fiber.memoizedProps;
  if (!props) return;
  for (const outer of ancestorsOf(fiber).flatMap(propsOf)) {
    const isElement = (value: unknown) => (value as ReactElement | undefined)?.$$typeof;
    // A list's fiber has the list as its props.
    const places = Array.isArray(outer)
      ? outer
      : [outer.children, Object.values(outer).filter(isElement)];
    const found = findElement(places, props);
    if (found) return found;
  }
}

/** The tags in its owner's present code that could have made a fiber. */
export function callsMaking(fiber: Fiber, props = fiber.memoizedProps): JsxCall[] {
  const owner = fiber._debugOwner && currentOf(fiber._debugOwner);
  if (!owner || !props) return [];
  // A function that the owner was given, such as `render`, makes elements in its name.
  const functions = [functionOf(owner.type), ...Object.values(owner.memoizedProps ?? {})];
  const calls = functions.flatMap(callsIn).filter((call) => fits(call, fiber, props));
  if (calls.length < 2) return calls;

  const parent = ancestorsOf(fiber).find((at) => isSameFiber(at._debugOwner, owner));
  for (const outer of parent ? propsOf(parent) : []) {
    const children = Array.isArray(outer.children) ? outer.children : [outer.children];
    const index = children.findIndex((child) => findElement(child, props));
    if (index < 0) continue;
    const parents = callsMaking(parent!, outer);
    // A tag without a parent may be in a variable, and so be anywhere.
    return calls.filter(
      (call) => !call.parent || (parents.includes(call.parent) && call.childIndex === index),
    );
  }
  const isRoot = isSameFiber(fiber.return, owner);
  return isRoot ? calls.filter((call) => !call.parent) : calls;
}

function fits(call: JsxCall, { type }: Fiber, props: Props): boolean {
  // React 18 keeps `ref` apart from the props.
  const written = [...call.props].filter(([name]) => name !== "ref");
  return (
    (!/^["']/.test(call.type) || call.type.slice(1, -1) === type) &&
    written.every(([name, value]) => name in props && (value ?? props[name]) === props[name]) &&
    (call.hasSpread || Object.keys(props).every((name) => name === "ref" || call.props.has(name)))
  );
}
