import type { JSX } from "preact";
import type { QueuedView } from "../shared/panel.ts";
import { ConnectionNotice } from "./ConnectionNotice.tsx";
import { useFirstFocus } from "./controls.tsx";
import { Badge, NoteHeading } from "./Heading.tsx";
import { QUEUED } from "./labels.ts";
import { Opening } from "./Message.tsx";

export function QueuedCard({ draft, connection }: QueuedView): JSX.Element {
  return (
    <div class="sheet">
      <NoteHeading draft={draft} />
      <div class="status-row">
        <Badge {...QUEUED} />
      </div>
      <div ref={useFirstFocus<HTMLDivElement>()} class="body" tabIndex={-1}>
        <Opening draft={draft} />
        <ConnectionNotice connection={connection} />
      </div>
    </div>
  );
}
