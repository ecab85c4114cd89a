// Vue records each component's file, and no lines.

import { MOST_FRAMES, type ProbedFrame } from "../frame.ts";

interface VNode {
  /** The component whose template has it. For a slot's content, that is not the one around it. */
  ctx?: Instance;
}

interface Instance {
  type: { __file?: string; __name?: string; name?: string };
  vnode: VNode;
  parent?: Instance;
}

function nameOf({ type }: Instance): string {
  return type.name ?? type.__name ?? type.__file?.match(/([^/]+)\.\w+$/)?.[1] ?? "Anonymous";
}

export function vue(element: Element): ProbedFrame[] | undefined {
  // Long runs of static markup are set as HTML, and have no nodes of their own.
  let holder: Element | null = element;
  while (holder && !("__vnode" in holder)) holder = holder.parentElement;
  if (!holder) return;

  const frames: ProbedFrame[] = [];
  let component: string | undefined;
  let owner = (holder.__vnode as VNode).ctx;
  for (; owner && frames.length < MOST_FRAMES; owner = owner.vnode.ctx ?? owner.parent) {
    frames.push({ file: owner.type.__file ?? "", component });
    component = nameOf(owner);
  }
  return frames;
}
