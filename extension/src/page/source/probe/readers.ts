import type { ProbedFrame } from "../frame.ts";
import { svelte } from "./svelte.ts";

/** An element's place and its components' call sites, if this framework made it. */
type Reader = (element: Element) => ProbedFrame[] | undefined | Promise<ProbedFrame[] | undefined>;

export const readers: Reader[] = [svelte];
