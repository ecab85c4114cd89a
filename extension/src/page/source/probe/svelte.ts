import { MAX_FRAMES, type ProbedFrame } from "../frame.ts";

interface Place {
  file: string;
  line: number;
  /** Counts from 0. */
  column: number;
}

/** A block or a component call around an element. */
interface Block extends Place {
  type: string;
  componentTag?: string;
  parent?: Block;
}

const frameAt = ({ file, line, column }: Place, component?: string): ProbedFrame => ({
  file,
  line,
  column: column + 1,
  component,
});

export function svelte(element: Element): ProbedFrame[] | undefined {
  const meta: { loc: Place; parent?: Block } | undefined = Reflect.get(element, "__svelte_meta");
  if (!meta) return;
  const frames = [frameAt(meta.loc)];
  for (let block = meta.parent; block && frames.length < MAX_FRAMES; block = block.parent) {
    if (block.type === "component") frames.push(frameAt(block, block.componentTag));
  }
  return frames;
}
