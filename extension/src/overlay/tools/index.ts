import type { MarkKind } from "../../wire.ts";
import { arrow } from "./arrow.ts";
import { box } from "./box.ts";
import { freehand } from "./freehand.ts";
import { label } from "./label.ts";
import { quote } from "./quote.ts";
import { select } from "./select.ts";
import type { Tool } from "./tool.ts";

/** In the order of their keys, from 1. */
export const TOOLS: Record<MarkKind, Tool> = {
  arrow,
  circle: box,
  text: label,
  freehand,
  select,
  textsel: quote,
};
