import type { JSX } from "preact";
import type { QueuedView } from "../shared/panel.ts";
import { useFirstFocus } from "./controls.tsx";
import { Badge, NoteHeading } from "./Heading.tsx";
import { LinkNotice } from "./LinkNotice.tsx";
import { Opening } from "./Message.tsx";
import { QUEUED } from "./naming.ts";

export function QueuedCard({ draft, link }: QueuedView): JSX.Element {
  return (
    <div class="sheet">
      <NoteHeading draft={draft} />
      <div class="standing">
        <Badge {...QUEUED} />
      </div>
      <div ref={useFirstFocus<HTMLDivElement>()} class="body" tabIndex={-1}>
        <Opening draft={draft} />
        <LinkNotice link={link} />
      </div>
    </div>
  );
}
