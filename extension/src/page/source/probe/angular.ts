// Angular records each component's file, and no lines of its template.

import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";

interface Component {
  constructor: { name: string; ɵcmp?: { debugInfo?: { className: string; filePath?: string } } };
}

/** What Angular puts on `window.ng` in development. */
interface Debugging {
  getOwningComponent(element: Element): Component | null;
  getHostElement(component: Component): Element;
}

export function angular(element: Element): ProbedFrame[] | undefined {
  const ng: Debugging | undefined = Reflect.get(window, "ng");
  if (!ng) return;
  const frames: ProbedFrame[] = [];
  let call: Partial<ProbedFrame> = {};
  let owner = ng.getOwningComponent(element);
  while (owner && frames.length < MAX_FRAMES) {
    const { name, ɵcmp } = owner.constructor;
    frames.push({ ...call, file: ɵcmp?.debugInfo?.filePath ?? "" });
    const host = ng.getHostElement(owner);
    call = { component: ɵcmp?.debugInfo?.className ?? name.replace(/^_/, ""), tag: host.localName };
    owner = ng.getOwningComponent(host);
  }
  return frames;
}
