// Renders the panel, in the extension's frame or in the standalone script's shadow root.

import { type JSX, render } from "preact";
import { hasModifier } from "../shared/keys.ts";
import type { PanelState } from "../shared/messages.ts";
import { cardKey, type PanelAction, type PanelView } from "../shared/panel.ts";
import { adoptStyles } from "../shared/styles.ts";
import { CommentCard } from "./CommentCard.tsx";
import { PanelContext, type PanelEnvironment } from "./context.ts";
import { isComposing } from "./keys.ts";
import { NoteList } from "./NoteList.tsx";
import css from "./panel.css";
import { Picker } from "./Picker.tsx";
import { QueuedCard } from "./QueuedCard.tsx";
import { Thread } from "./Thread.tsx";

const NAMES: Record<PanelView["kind"], string> = {
  comment: "Comment",
  thread: "Thread",
  queued: "Note waiting to be sent",
  list: "Notes",
  picker: "Where notes go",
};

/** Returns a function that renders the panel in `container`. */
export function mountPanel(container: HTMLElement, environment: PanelEnvironment) {
  const root = container.getRootNode() as Document | ShadowRoot;
  adoptStyles(root, css);
  root.addEventListener("keydown", (event) => {
    const action = shortcut(event as KeyboardEvent);
    if (!action) return;
    event.preventDefault();
    environment.emit(action);
  });

  return (panelState: PanelState): void => {
    render(
      panelState && (
        <PanelContext.Provider value={environment}>
          <div
            key={cardKey(panelState.view)}
            class={`card ${panelState.view.kind}`}
            role="dialog"
            aria-label={NAMES[panelState.view.kind]}
            data-theme={panelState.theme}
            style={{ maxHeight: `${panelState.maxHeight}px` }}
          >
            <Card view={panelState.view} />
          </div>
        </PanelContext.Provider>
      ),
      container,
    );
  };
}

function Card({ view }: { view: PanelView }): JSX.Element {
  switch (view.kind) {
    case "comment":
      return <CommentCard {...view} />;
    case "thread":
      return <Thread {...view} />;
    case "queued":
      return <QueuedCard {...view} />;
    case "list":
      return <NoteList {...view} />;
    case "picker":
      return <Picker {...view} />;
  }
}

function shortcut(event: KeyboardEvent): PanelAction | undefined {
  if (event.defaultPrevented || event.repeat || isComposing(event)) return undefined;
  if (event.key === "Escape") return { type: "close" };
  if (!hasModifier(event)) return undefined;
  if (event.key === "Enter") return { type: "submit" };
  // `keyCode` is the Latin letter on any layout.
  return event.shiftKey && event.keyCode === 65 ? { type: "toggle" } : undefined;
}
