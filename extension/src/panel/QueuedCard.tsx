import type { JSX } from "preact";
import * as icons from "../shared/icons.ts";
import type { QueuedView } from "../shared/panel.ts";
import { IconButton, Notice, Prose, useFirstFocus } from "./controls.tsx";
import { ElsewhereNotice } from "./ElsewhereNotice.tsx";
import { Exports } from "./Exports.tsx";
import { Badge, NoteHeading } from "./Heading.tsx";
import { QUEUED } from "./labels.ts";
import { Opening } from "./Message.tsx";

export function QueuedCard({ draft, url, elsewhere, cause }: QueuedView): JSX.Element {
  const { id } = draft;
  return (
    <div class="sheet">
      <NoteHeading draft={draft} />
      <div class="status-row">
        <span role="status">
          <Badge {...QUEUED} />
        </span>
        <IconButton icon={icons.pencil} label="Edit" action={{ type: "edit", id }} />
        <IconButton icon={icons.trash} label="Delete" action={{ type: "discard", ids: [id] }} />
      </div>
      <div ref={useFirstFocus<HTMLDivElement>()} class="body" tabIndex={-1}>
        <ElsewhereNotice elsewhere={elsewhere} />
        <Opening draft={draft} />
        {cause && (
          <Notice tone="warn">
            <Prose text={cause} /> The note is kept, and is sent as soon as it can be.
          </Notice>
        )}
      </div>
      <Exports urls={[url]} pictures={false} />
    </div>
  );
}
