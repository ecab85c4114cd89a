// What surrounds an element, for `detail: "full"`.

import type { ElementContext } from "../../wire.ts";
import { accessibleName, roleOf } from "./accessibility.ts";
import { excerptOf } from "./excerpt.ts";
import { rulesFor, stylesOf } from "./styles.ts";

export function contextOf(element: Element): ElementContext {
  const role = roleOf(element);
  return {
    role,
    accessibleName: accessibleName(element, role),
    html: excerptOf(element),
    styles: stylesOf(element),
    ...rulesFor(element),
  };
}
