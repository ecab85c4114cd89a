import type { JSX } from "preact";
import type { Link } from "../shared/outside.ts";
import { Notice, Prose } from "./controls.tsx";

/** Says why the host cannot be reached, if it cannot. */
export function LinkNotice({ link }: { link: Link }): JSX.Element | null {
  if (link.state !== "down") return null;
  return (
    <Notice tone="warn">
      <Prose text={link.reason} /> Your notes are kept, and go out once it is back.
    </Notice>
  );
}
