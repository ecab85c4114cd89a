// What React and Preact have in common.

import type { ProbedFrame } from "../frame.ts";

/** What the JSX compiler adds in development. */
export interface JsxSource {
  fileName?: string;
  lineNumber?: number;
  columnNumber?: number;
}

/** A function, or what `memo` and `forwardRef` make of one. */
export interface ComponentType {
  displayName?: string;
  name?: string;
  render?: ComponentType;
  type?: ComponentType;
}

export function nameOf(type: ComponentType | undefined): string {
  if (!type) return "Anonymous";
  return type.displayName || type.name || nameOf(type.render ?? type.type);
}

/** A library is compiled for production, and so has no source. */
export function placeOf(source: JsxSource | undefined): ProbedFrame {
  return { file: source?.fileName ?? "", line: source?.lineNumber, column: source?.columnNumber };
}
