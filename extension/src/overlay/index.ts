// The overlay, as the extension and the standalone script drive it. Nothing is put on the page
// until there is something to show.

import { watchProblems } from "../page/context/problems.ts";
import { showPreviews, withoutPreviews } from "../page/tweaks/preview.ts";
import type { Outside, Overlay, SiteState } from "../shared/outside.ts";
import { stageOf } from "../shared/stage.ts";
import { Tracker } from "./marks/tracker.ts";
import { Cards } from "./notes/cards.ts";
import { Marker } from "./notes/marker.ts";
import { Notebook } from "./notes/notebook.ts";
import { Sender } from "./notes/sender.ts";
import { keepPreferences } from "./preferences.ts";
import { currentRoute } from "./route.ts";
import { Screen } from "./screen.ts";
import { State } from "./state.ts";

/** With what the standalone script needs besides. */
export interface FullOverlay extends Overlay {
  clear(): void;
  submit(): void;
}

/** Changes whenever an agent has said something. */
function newsOf({ notes }: SiteState): string[] {
  return notes
    .filter((note) => /question|resolved/.test(stageOf(note)))
    .map((note) => note.id + note.thread.length);
}

export function startOverlay(outside: Outside): FullOverlay {
  const life = new AbortController();
  const state = new State();
  const notebook = new Notebook(state, outside);
  const followRoute = (): void => {
    const url = currentRoute();
    if (url === state.url) return;
    cards.leave();
    state.set({ url, current: undefined });
  };
  const tracker = new Tracker({
    placed: () => screen.place(),
    tied: () => state.set(),
    mutated: followRoute,
  });
  const parts = { state, notebook, tracker, outside };
  const marker = new Marker(parts);
  const cards = new Cards(parts, marker, new Sender(parts, marker));

  state.watch(() => {
    if (life.signal.aborted) return;
    const isWanted = ({ editable }: { editable: boolean }): boolean =>
      state.shown || (!state.quiet && (!editable || Boolean(notebook.edits.open)));
    // A check of a fix reports the errors since Submit.
    watchProblems(
      state.shown || state.sending || notebook.entries.some(({ editable }) => !editable),
    );
    tracker.track(notebook.entries.filter(isWanted));
    showPreviews(
      tracker.placed.flatMap(({ entry, mark, anchor: { element } }) =>
        (entry.editable || entry.stage === "draft") && element
          ? { element, tweaks: mark.tweaks }
          : [],
      ),
    );
  });
  state.on(
    () => state.shown,
    (shown) => {
      if (shown) return;
      cards.leave();
      state.set({ browsing: false, frozen: false, help: false, question: undefined });
    },
  );
  const report = (): void => outside.report(state.url, state.shown);
  state.on(() => state.url + state.shown, report);
  report();

  const screen = new Screen(parts, marker, cards);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followTheme = (): void => state.set({ theme: dark.matches ? "dark" : "light" });
  dark.addEventListener("change", followTheme, life);
  followTheme();
  globalThis.navigation?.addEventListener("currententrychange", followRoute, life);

  return {
    clear: () => cards.hear({ type: "clear" }),
    submit: () => cards.submit(),
    get shown() {
      return state.shown;
    },
    get busy() {
      const hasUnsent = state.shown && notebook.entries.some(({ editable }) => editable);
      return screen.isDragging || state.sending || hasUnsent || Boolean(state.openNote);
    },
    setMode: (shown, question) => state.set({ shown, question }),
    setPreferences: keepPreferences(state, outside),
    setDrafts: (drafts) => notebook.load(drafts),
    setSite(site) {
      const known = newsOf(state.site);
      state.set({ site, quiet: state.quiet && newsOf(site).every((news) => known.includes(news)) });
    },
    warn: (message, note) => (note ? cards.refused(note, message) : state.warn(message)),
    conceal(keep) {
      const { promise, resolve } = Promise.withResolvers<void>();
      if (keep === "page") void withoutPreviews(() => promise);
      screen.conceal(keep);
      return () => {
        resolve();
        screen.conceal(undefined);
      };
    },
    destroy() {
      life.abort();
      state.set({ shown: false, frozen: false });
      showPreviews([]);
      watchProblems(false);
      tracker.destroy();
      screen.destroy();
    },
  };
}
