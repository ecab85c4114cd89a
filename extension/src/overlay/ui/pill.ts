// What stays after Submit: how the notes stand, and the way into reviewing them.

import * as icons from "../../shared/icons.ts";
import { counted } from "../../shared/words.ts";
import type { Commands } from "../commands.ts";
import type { Cards } from "../notes/cards.ts";
import type { Entry } from "../notes/notebook.ts";
import type { Parts } from "../parts.ts";
import { buttonFor } from "./button.ts";
import { html, setText, show } from "./dom.ts";

function summaryOf(entries: Entry[]): string {
  const count = (stages: RegExp): number =>
    entries.filter(({ stage }) => stages.test(stage)).length;
  const [toCheck, questions] = [count(/resolved|dismissed/), count(/question/)];
  const [working, waiting] = [count(/working/), count(/sent|seen|queued/)];
  const parts =
    toCheck || questions
      ? [toCheck && `${toCheck} to check`, questions && counted(questions, "question")]
      : [working && `${working} in progress`, waiting && `${waiting} waiting`];
  return parts.filter(Boolean).join(", ");
}

export function createPill(
  { state, notebook }: Parts,
  commands: Commands,
  cards: Cards,
): HTMLElement {
  const [light, summary] = [html("span"), html("span", { role: "status" })];
  const open = (): void => (cards.toReview.length ? commands.review : commands.list).run();
  const main = buttonFor(
    state,
    { ...commands.review, run: open, isEnabled: undefined },
    "chip",
    light,
    summary,
    "",
  );
  const acceptAll = buttonFor(state, commands.acceptAll, "chip accept", "Accept all");
  const annotate = buttonFor(
    state,
    { name: "Annotate", icon: icons.pencil, keys: [], run: () => state.set({ shown: true }) },
    "square small",
  );
  const hide = buttonFor(
    state,
    {
      name: "Hide the pins",
      icon: icons.close,
      keys: [],
      run: () => (cards.leave(), state.set({ quiet: true })),
    },
    "square small",
  );
  const pill = html(
    "div",
    { class: "pill sheet", role: "group", "aria-label": "Review" },
    main,
    acceptAll,
    annotate,
    hide,
  );

  state.watch(() => {
    const { toReview } = cards;
    const text = summaryOf(notebook.entries);
    show(pill, state.shown ? toReview.length : text && !state.quiet);
    setText(summary, text);
    const isAsked = toReview.some(({ stage }) => stage === "question");
    light.className = `light ${isAsked ? "warn" : toReview.length ? "good" : "busy"}`;
    show(
      acceptAll,
      toReview.some(({ stage }) => stage === "resolved"),
    );
    for (const button of [annotate, hide]) show(button, !state.shown);
  });
  return pill;
}
