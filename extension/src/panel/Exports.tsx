import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { copyText } from "../shared/clipboard.ts";
import { download } from "../shared/download.ts";
import { failureOf } from "../shared/errors.ts";
import * as icons from "../shared/icons.ts";
import type { TextFormat } from "../wire.ts";
import { usePanel } from "./context.ts";
import { Button, type ButtonProps, ErrorNotice, Icon } from "./controls.tsx";

const FILES: Record<TextFormat, [name: string, type: string]> = {
  markdown: ["annotations.md", "text/markdown"],
  json: ["annotations.json", "application/json"],
};
const COPIED_MS = 2000;

interface Props {
  urls: string[];
  pictures: boolean;
}

export function Exports({ urls, pictures }: Props): JSX.Element {
  const { services } = usePanel();
  const [copied, setCopied] = useState(false);
  const [problem, setProblem] = useState<string>();

  const withText = (format: TextFormat, use: (text: string) => unknown) => () => {
    setProblem(undefined);
    services
      .render(format, urls)
      .then(use)
      .catch((error: unknown) => setProblem(failureOf(error).message));
  };
  const save = (format: TextFormat) => {
    const [name, type] = FILES[format];
    return withText(format, (text) => download(name, text, type));
  };
  const copy = withText("markdown", (text) => {
    copyText(text);
    setCopied(true);
    setTimeout(setCopied, COPIED_MS, false);
  });

  return (
    <div class="footer exports">
      <ErrorNotice text={problem} />
      <Button aria-live="polite" onClick={copy}>
        <Icon path={copied ? icons.tick : icons.copy} />
        {copied ? "Copied" : "Copy as Markdown"}
      </Button>
      <span class="grow" />
      <Save name="MD" onClick={save("markdown")} />
      <Save name="JSON" onClick={save("json")} />
      {pictures && <Save name="PNG" action={{ type: "exportPicture" }} />}
    </div>
  );
}

function Save({ name, ...props }: ButtonProps): JSX.Element {
  const label = `Export ${name}`;
  return (
    <Button class="button quiet" aria-label={label} title={label} {...props}>
      {name}
    </Button>
  );
}
