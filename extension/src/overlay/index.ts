// The overlay, as the extension and the standalone script drive it. Nothing is put on the page
// until there is something to show.

import { watchProblems } from "../page/context/problems.ts";
import { showPreviews, withoutPreviews } from "../page/tweaks/preview.ts";
import type { Outside, Overlay } from "../shared/outside.ts";
import { watchTheme } from "../shared/theme.ts";
import { Tracker } from "./marks/tracker.ts";
import { Cards } from "./notes/cards.ts";
import { Marker } from "./notes/marker.ts";
import { Notebook } from "./notes/notebook.ts";
import { Sender } from "./notes/sender.ts";
import { currentRoute } from "./route.ts";
import { Screen } from "./screen.ts";
import { State } from "./state.ts";

const SAVE_DELAY_MS = 150;

export function startOverlay(outside: Outside): Overlay {
  const life = new AbortController();
  const state = new State();
  const notebook = new Notebook(state, outside);
  const followRoute = (): void => {
    const url = currentRoute();
    if (url === state.url) return;
    cards.leave();
    state.navigate(url);
  };
  const tracker = new Tracker();
  const marker = new Marker(state, notebook, tracker, outside);
  const sender = new Sender(state, notebook, marker, outside);
  const cards = new Cards(state, notebook, tracker, marker, sender, outside);
  state.dependOn(notebook.onChange, cards.onChange, tracker.onAnchorChange);
  tracker.onMutation.listen(followRoute);

  state.watch(() => {
    if (life.signal.aborted) return;
    const isWanted = ({ editable }: { editable: boolean }): boolean =>
      state.shown || (!state.pinsHidden && (!editable || Boolean(notebook.edits.open)));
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
  state.on(["shown"], () => state.shown || cards.leave());
  const report = (): void => outside.report(state.url, state.shown);
  state.on(["url", "shown"], report);
  report();

  let [saved, saveTimer] = [state.preferences, 0];
  state.on(["preferences"], () => {
    // Dragging the toolbar changes them on every frame.
    clearTimeout(saveTimer);
    if (saved === state.preferences) return;
    saveTimer = setTimeout(() => outside.savePreferences(state.preferences), SAVE_DELAY_MS);
  });

  const screen = new Screen(state, notebook, tracker, marker, cards, outside);
  watchTheme(state.setTheme, life.signal);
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
    setMode(shown, question) {
      state.setQuestion(question);
      state.setShown(shown);
    },
    setPreferences(preferences) {
      state.setPreferences(preferences);
      saved = state.preferences;
    },
    setDrafts: (drafts) => notebook.load(drafts),
    setSite: (site) => state.setSite(site),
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
      state.setShown(false);
      showPreviews([]);
      watchProblems(false);
      tracker.destroy();
      screen.destroy();
    },
  };
}
