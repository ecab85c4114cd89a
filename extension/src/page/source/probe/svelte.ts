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

const plain = (name = ""): string => name.replace(/\.svelte$|[-.]/g, "").toLowerCase();

/**
 * The index of the call of the component that has `blocks[0]`. The blocks are those around it as
 * it was rendered, so they include the components that it was only passed to as children.
 */
function callerIn(blocks: Block[]): number {
  const { file } = blocks[0]!;
  return blocks.findIndex((block, at) => {
    if (block.type !== "component" || block.file === file || blocks[at - 1]?.file !== file) {
      return false;
    }
    if (plain(block.componentTag) === plain(file.split("/").at(-1))) return true;
    // Unlike a snippet, a `<slot>` leaves no block. Its content leads back to a call in its file.
    const next = blocks.slice(at).find((outer) => outer.type === "render" || outer.file === file);
    return next?.type !== "component";
  });
}

export function svelte(element: Element): ProbedFrame[] | undefined {
  const meta: { loc: Place; parent?: Block } | undefined = Reflect.get(element, "__svelte_meta");
  if (!meta) return;
  // Svelte 4 also gives an offset, and counts lines from 0.
  const line = meta.loc.line + Number("char" in meta.loc);
  let blocks: Block[] = [{ ...meta.loc, line, type: "element" }];
  for (let block = meta.parent; block; block = block.parent) blocks.push(block);

  const frames = [frameAt(blocks[0]!)];
  for (let at = callerIn(blocks); at > 0 && frames.length < MAX_FRAMES; at = callerIn(blocks)) {
    blocks = blocks.slice(at);
    frames.push(frameAt(blocks[0]!, blocks[0]!.componentTag));
  }
  return frames;
}
