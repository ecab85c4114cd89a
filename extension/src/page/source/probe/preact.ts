// Preact keeps its tree on the container alone, under shortened names.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";
import { type ComponentType, type JsxSource, nameOf, placeOf } from "./jsx.ts";

interface VNode {
  type: ComponentType | string | null;
  /** Its children, its DOM node, and its parent. */
  __k?: (VNode | null)[];
  __e?: Node;
  __?: VNode;
  __source?: JsxSource;
}

function find(vnode: VNode | null | undefined, element: Element): VNode | undefined {
  if (typeof vnode?.type === "string" && vnode.__e === element) return vnode;
  for (const child of vnode?.__k ?? []) {
    const found = find(child, element);
    if (found) return found;
  }
}

export function preact(element: Element): ProbedFrame[] | undefined {
  for (let container = element.parentNode; container; container = container.parentNode) {
    const root: VNode | undefined = Reflect.get(container, "__k");
    const vnode = find(root, element);
    if (!vnode) continue;
    const frames = [placeOf(vnode.__source)];
    for (let at = vnode.__; at && frames.length < MAX_FRAMES; at = at.__) {
      // The root is a fragment, and so tells fragments from components.
      if (typeof at.type === "function" && at.type !== root?.type) {
        frames.push({ ...placeOf(at.__source), component: nameOf(at.type) });
      }
    }
    return frames;
  }
}
