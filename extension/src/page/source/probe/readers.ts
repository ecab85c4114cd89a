import type { ProbedFrame } from "../frame.ts";
import { angular } from "./angular.ts";
import { astro } from "./astro.ts";
import { preact } from "./preact.ts";
import { react } from "./react.ts";
import { solid } from "./solid.ts";
import { svelte } from "./svelte.ts";
import { vue } from "./vue.ts";

type Frames = ProbedFrame[] | undefined;

/** An element's place and its components' call sites, if this framework made it. */
type Reader = (element: Element) => Frames | Promise<Frames>;

/** Those that mark each element come first, since one page may hold several frameworks. */
export const readers: Reader[] = [react, svelte, preact, vue, angular, solid, astro];
