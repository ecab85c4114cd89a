// Vue records each component's file, and no lines.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";

interface VNode {
  /** The component whose template has it. For a slot's content, that is not the one around it. */
  ctx?: Instance;
  props?: { innerHTML?: string };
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
  let holder: (Element & { __vnode?: VNode }) | null = element;
  while (holder && !holder.__vnode) holder = holder.parentElement;
  const vnode = holder?.__vnode;
  // What `v-html` puts on the page is in no template.
  if (!vnode || (holder !== element && vnode.props?.innerHTML)) return;

  const frames: ProbedFrame[] = [];
  let component: string | undefined;
  let owner = vnode.ctx;
  for (; owner && frames.length < MAX_FRAMES; owner = owner.vnode.ctx ?? owner.parent) {
    frames.push({ file: owner.type.__file ?? "", component });
    component = nameOf(owner);
  }
  return frames;
}
