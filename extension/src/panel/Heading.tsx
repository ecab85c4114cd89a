// The top of a card: which note it is, on which element, made by which line.

import type { ComponentChildren, JSX } from "preact";
import * as icons from "../shared/icons.ts";
import { baseName } from "../shared/text.ts";
import type { Draft, Location } from "../wire.ts";
import { Button, Icon, IconButton } from "./controls.tsx";
import { type BadgeContent, subjectOf } from "./labels.ts";

export function Heading({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="heading">
      {children}
      <IconButton icon={icons.close} label="Close" keys="Esc" action={{ type: "close" }} />
    </div>
  );
}

export function NoteHeading(props: { draft: Draft; location?: Location }): JSX.Element {
  const { draft, location } = props;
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
        {location && <SourceLink location={location} />}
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

function SourceLink({ location }: { location: Location }): JSX.Element | null {
  const [guess] = location.candidates;
  const source =
    location.source ?? (guess && { file: guess.file, line: guess.line, components: [] });
  if (!source) return null;
  const line = source.line ? `:${source.line}` : "";
  const component = location.source?.components[0]?.name;
  return (
    <Button
      class="source"
      title={`Open ${source.file}${line} in your editor`}
      action={{ type: "openInEditor", source }}
    >
      <Icon path={icons.code} />
      <span class="clipped">
        {!location.source && "Perhaps "}
        {baseName(source.file)}
        {line}
        {component && <span class="muted"> · {component}</span>}
      </span>
    </Button>
  );
}
