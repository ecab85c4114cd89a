// The notes of this page, or of the whole site.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import * as icons from "../shared/icons.ts";
import type { ListView } from "../shared/panel.ts";
import type { Draft } from "../wire.ts";
import { usePanel } from "./context.ts";
import { Button, Icon, useFirstFocus } from "./controls.tsx";
import { Exports } from "./Exports.tsx";
import { Badge, Heading, Pin } from "./Heading.tsx";
import { LinkNotice } from "./LinkNotice.tsx";
import { DRAFT, QUEUED, REFUSED, type Standing, standingOf, subjectOf } from "./naming.ts";

interface Entry {
  url: string;
  draft: Draft;
  standing: Standing;
}

export function NoteList(view: ListView): JSX.Element {
  const { emit } = usePanel();
  const [wholeSite, setWholeSite] = useState(false);
  const first = useFirstFocus<HTMLButtonElement>();
  const all = entriesOf(view);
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
        <LinkNotice link={view.link} />
        {pages.size === 0 && (
          <div class="empty">
            <Icon path={icons.bubble} />
            <strong>No notes {wholeSite ? "on this site" : "on this page"}</strong>
            <span class="muted">Click anything on the page to add one.</span>
          </div>
        )}
        {[...pages].map(([url, entries]) => (
          <div key={url}>
            {wholeSite && <div class="caption clipped">{url.replace(/^\w+:\/\/[^/]*/, "")}</div>}
            <ul class="rows">
              {entries.map((entry) => (
                <Row key={entry.draft.id} {...entry} lost={view.lost.includes(entry.draft.id)} />
              ))}
            </ul>
          </div>
        ))}
        {hasDrafts && !wholeSite && (
          <Button class="link" onClick={() => emit({ type: "clear" })}>
            Clear drafts
          </Button>
        )}
      </div>
      {pages.size > 0 && (
        <Exports
          urls={[...pages.keys()]}
          wholeSite={wholeSite}
          pictures={view.link.state !== "none"}
        />
      )}
    </div>
  );
}

function entriesOf({ drafts, queued, notes }: ListView): Entry[] {
  return [
    ...notes.map((note) => ({ url: note.url, draft: note, standing: standingOf(note) })),
    ...queued.map((saved) => ({ ...saved, standing: QUEUED })),
    ...drafts.map((saved) => ({ ...saved, standing: saved.refusal ? REFUSED : DRAFT })),
  ].toSorted((a, b) => a.draft.number - b.draft.number);
}

function Row({ url, draft, standing, lost }: Entry & { lost: boolean }): JSX.Element {
  const { emit } = usePanel();
  const { tag, words } = subjectOf(draft);
  return (
    <li>
      <Button class="row" onClick={() => emit({ type: "open", id: draft.id, url })}>
        <Pin draft={draft} />
        <span class={draft.comment ? "row-text" : "row-text muted"} dir="auto">
          {draft.comment || "No words"}
        </span>
        <span class="row-detail">
          <Badge {...standing} />
          <bdi class="clipped muted">{lost ? "Its element is not on the page" : words || tag}</bdi>
        </span>
      </Button>
    </li>
  );
}
