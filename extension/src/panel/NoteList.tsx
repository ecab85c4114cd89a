// The notes of this page, or of the whole site.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import * as icons from "../shared/icons.ts";
import type { ListView } from "../shared/panel.ts";
import type { Draft } from "../wire.ts";
import { ConnectionNotice } from "./ConnectionNotice.tsx";
import { Button, Icon, useFirstFocus } from "./controls.tsx";
import { Exports } from "./Exports.tsx";
import { Badge, Heading, Pin } from "./Heading.tsx";
import { type BadgeContent, badgeOf, DRAFT, QUEUED, REFUSED, subjectOf } from "./labels.ts";

interface ListedNote {
  url: string;
  draft: Draft;
  badge: BadgeContent;
}

export function NoteList(view: ListView): JSX.Element {
  const [wholeSite, setWholeSite] = useState(false);
  const first = useFirstFocus<HTMLButtonElement>();
  const all = listedNotesOf(view);
  const here = all.filter(({ url }) => url === view.url);
  const pages = Map.groupBy(wholeSite ? new Set([...here, ...all]) : here, ({ url }) => url);
  const hasDrafts = view.drafts.some(({ url }) => url === view.url);

  return (
    <div class="sheet">
      <Heading>
        <div class="segments" role="group" aria-label="Which notes">
          <button
            ref={first}
            type="button"
            aria-pressed={!wholeSite}
            onClick={() => setWholeSite(false)}
          >
            This page <span class="muted">{here.length}</span>
          </button>
          <button type="button" aria-pressed={wholeSite} onClick={() => setWholeSite(true)}>
            This site <span class="muted">{all.length}</span>
          </button>
        </div>
      </Heading>
      <div class="body">
        <ConnectionNotice connection={view.connection} />
        {pages.size === 0 && (
          <div class="empty">
            <Icon path={icons.bubble} />
            <strong>No notes {wholeSite ? "on this site" : "on this page"}</strong>
            <span class="muted">Click anything on the page to add one.</span>
          </div>
        )}
        {[...pages].map(([url, rows]) => (
          <div key={url}>
            {wholeSite && <div class="caption clipped">{url.replace(/^\w+:\/\/[^/]*/, "")}</div>}
            <ul class="rows">
              {rows.map((listed) => (
                <Row key={listed.draft.id} {...listed} lost={view.lost.includes(listed.draft.id)} />
              ))}
            </ul>
          </div>
        ))}
        {hasDrafts && !wholeSite && (
          <Button class="link" action={{ type: "clear" }}>
            Clear drafts
          </Button>
        )}
      </div>
      {pages.size > 0 && (
        <Exports
          urls={[...pages.keys()]}
          wholeSite={wholeSite}
          pictures={view.connection.state !== "none"}
        />
      )}
    </div>
  );
}

function listedNotesOf({ drafts, queued, notes }: ListView): ListedNote[] {
  return [
    ...notes.map((note) => ({ url: note.url, draft: note, badge: badgeOf(note) })),
    ...queued.map((saved) => ({ ...saved, badge: QUEUED })),
    ...drafts.map((saved) => ({ ...saved, badge: saved.refusal ? REFUSED : DRAFT })),
  ].toSorted((a, b) => a.draft.number - b.draft.number);
}

function Row({ url, draft, badge, lost }: ListedNote & { lost: boolean }): JSX.Element {
  const { tag, words } = subjectOf(draft);
  return (
    <li>
      <Button class="row" action={{ type: "open", id: draft.id, url }}>
        <Pin draft={draft} />
        <span class={draft.comment ? "row-text" : "row-text muted"} dir="auto">
          {draft.comment || "No words"}
        </span>
        <span class="row-detail">
          <Badge {...badge} />
          <bdi class="clipped muted">{lost ? "Its element is not on the page" : words || tag}</bdi>
        </span>
      </Button>
    </li>
  );
}
