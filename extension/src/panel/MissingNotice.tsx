import type { JSX } from "preact";
import { baseName } from "../shared/text.ts";
import type { Route } from "../wire.ts";
import { Button, Notice } from "./controls.tsx";

/** Says that a project's folder is gone, and offers to move the site's notes out of it. */
export function MissingNotice({ folder, route }: { folder: string; route: Route }): JSX.Element {
  const { project, agent = null } = route;
  return (
    <Notice tone="warn">
      <p>
        Notes are still filed under <code>{folder}</code>, which no longer exists.
      </p>
      {project ? (
        <Button class="link" action={{ type: "route", project, agent, moveMissing: true }}>
          Move them to {baseName(project)}
        </Button>
      ) : (
        "Choose a project for this site to move them there."
      )}
    </Notice>
  );
}
