import type { JSX } from "preact";
import { isLoadable, withoutOrigin } from "../shared/page-path.ts";
import type { Elsewhere } from "../shared/panel.ts";
import { Button, Notice } from "./controls.tsx";

/** Says that the card's note is on another page than the tab shows. */
export function ElsewhereNotice({ elsewhere }: { elsewhere?: Elsewhere }): JSX.Element | null {
  if (!elsewhere) return null;
  const { url, navigating, risk } = elsewhere;
  const path = <code>{withoutOrigin(url)}</code>;
  if (navigating) return <Notice tone="plain">Going to {path}…</Notice>;
  if (!isLoadable(url))
    return (
      <Notice tone="plain">
        This note is on {path}. Part of that address is not kept, so go there in the app.
      </Notice>
    );
  return (
    <Notice tone={risk ? "warn" : "plain"}>
      <p>
        This note is on {path}.{risk && " Going there would lose what you entered on this page."}
      </p>
      <Button class="link" action={{ type: "goToPage" }}>
        {risk ? "Go there anyway" : "Go there"}
      </Button>
    </Notice>
  );
}
