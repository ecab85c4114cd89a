// The page's second script: the reader, and the answers to agents, which are built on it.

import { capturePage } from "../check/capture.ts";
import { inspect } from "../check/inspect.ts";
import { reader } from "../page/reader.ts";
import { READER } from "./reader-slot.ts";

const loaded = { ...reader, capturePage, inspect };
export type Loaded = typeof loaded;

Reflect.set(globalThis, READER, loaded);
