// Renders the panel, in the extension's frame or in the standalone script's shadow root.

import { type JSX, render } from "preact";
import { hasModifier } from "../shared/keys.ts";
import type { Scene } from "../shared/messages.ts";
import { cardKey, type PanelAction, type PanelView } from "../shared/panel.ts";
import { adoptStyles } from "../shared/styles.ts";
import { CommentCard } from "./CommentCard.tsx";
import { PanelContext, type Surroundings } from "./context.ts";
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

/** Gives the function that draws a scene in `container`. */
export function mountPanel(container: HTMLElement, surroundings: Surroundings) {
  const root = container.getRootNode() as Document | ShadowRoot;
  adoptStyles(root, css);
  root.addEventListener("keydown", (event) => {
    const action = shortcut(event as KeyboardEvent);
    if (!action) return;
    event.preventDefault();
    surroundings.emit(action);
  });

  return (scene: Scene): void => {
    render(
      scene && (
        <PanelContext.Provider value={surroundings}>
          <div
            key={cardKey(scene.view)}
            class={`card ${scene.view.kind}`}
            role="dialog"
            aria-label={NAMES[scene.view.kind]}
            data-theme={scene.theme}
            style={{ maxHeight: `${scene.maxHeight}px` }}
          >
            <Card view={scene.view} />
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
