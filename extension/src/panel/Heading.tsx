// The top of a card: which note it is, on which element, made by which line.

import type { ComponentChildren, JSX } from "preact";
import * as icons from "../shared/icons.ts";
import type { Draft } from "../wire.ts";
import { Icon, IconButton } from "./controls.tsx";
import { type BadgeContent, subjectOf } from "./labels.ts";

export function Heading({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="heading">
      {children}
      <IconButton icon={icons.close} label="Close" keys="Esc" action={{ type: "close" }} />
    </div>
  );
}

/** `children` make its second line. */
export function NoteHeading(props: { draft: Draft; children?: ComponentChildren }): JSX.Element {
  const { draft, children } = props;
  const { tag, words } = subjectOf(draft);
  return (
    <Heading>
      <Pin draft={draft} />
      <div class="subject">
        <div class="subject-line" title={draft.marks[0]?.element?.selector}>
          {tag && <code class="clipped muted">{tag}</code>}
          <bdi class="clipped">{words}</bdi>
          {draft.marks.length > 1 && <span class="muted">+{draft.marks.length - 1}</span>}
        </div>
        {children}
      </div>
    </Heading>
  );
}

export function Pin({ draft }: { draft: Draft }): JSX.Element {
  return (
    <span class="pin" style={{ "--mark": draft.marks[0]?.color }}>
      {draft.number}
    </span>
  );
}

export function Badge({ label, tone, icon }: BadgeContent): JSX.Element {
  return (
    <span class="badge" data-tone={tone}>
      <Icon path={icon} />
      <span class="clipped">{label}</span>
    </span>
  );
}
