import type { JSX } from "preact";
import type { HostConnection } from "../shared/backend.ts";
import { Notice, Prose } from "./controls.tsx";

/** Says why the host cannot be reached, if it cannot. */
export function ConnectionNotice({
  connection,
}: {
  connection: HostConnection;
}): JSX.Element | null {
  if (connection.state !== "down") return null;
  return (
    <Notice tone="warn">
      <Prose text={connection.reason} /> Your notes are kept, and go out once it is back.
    </Notice>
  );
}
