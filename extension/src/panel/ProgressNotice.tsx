import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LINE_FOR_AGENT, type Progress } from "../shared/agent-state.ts";
import { copyText } from "../shared/clipboard.ts";
import * as icons from "../shared/icons.ts";
import { Button, Notice } from "./controls.tsx";

/** Says what the agent is doing about a note, or what it needs from the user. */
export function ProgressNotice({ kind, text }: Progress): JSX.Element {
  const [copied, setCopied] = useState(false);
  if (kind === "approval") return <Notice tone="warn">{text}</Notice>;
  if (kind !== "untold") {
    return (
      <Notice tone="plain" icon={kind === "editing" ? icons.pencil : icons.clock}>
        {text}
      </Notice>
    );
  }
  const copy = () => {
    copyText(LINE_FOR_AGENT);
    setCopied(true);
  };
  return (
    <Notice tone="plain">
      <p>{text}.</p>
      <Button class="link" onClick={copy}>
        {copied ? "Copied. Paste it into your agent" : "Copy a line for it"}
      </Button>
    </Notice>
  );
}
