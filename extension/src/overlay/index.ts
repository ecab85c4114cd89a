// The overlay, as the extension and the standalone script drive it. Nothing is put on the page
// until there is something to show.

import { watchProblems } from "../page/context/problems.ts";
import { showPreviews, withoutPreviews } from "../page/tweaks/preview.ts";
import type { Backend, Overlay } from "../shared/backend.ts";
import { watchTheme } from "../shared/theme.ts";
import { Tracker } from "./marks/tracker.ts";
import { Cards } from "./notes/cards.ts";
import { MarkEditor } from "./notes/mark-editor.ts";
import { Sender } from "./notes/sender.ts";
import { NoteStore } from "./notes/store.ts";
import { currentPageUrl } from "./page-url.ts";
import { State } from "./state.ts";
import { OverlayView } from "./view.ts";

const SAVE_DELAY_MS = 150;

export function startOverlay(backend: Backend): Overlay {
  const lifetime = new AbortController();
  const state = new State();
  const store = new NoteStore(state, backend);
  const followNavigation = (): void => {
    const url = currentPageUrl();
    if (url === state.url) return;
    cards.leave();
    state.navigate(url);
  };
  const tracker = new Tracker();
  const editor = new MarkEditor(state, store, tracker, backend);
  const sender = new Sender(state, store, editor, backend);
  const cards = new Cards(state, store, tracker, editor, sender, backend);
  state.dependOn(store.onChange, cards.onChange, tracker.onAnchorChange);
  tracker.onMutation.listen(followNavigation);

  state.watch(() => {
    if (lifetime.signal.aborted) return;
    const isWanted = ({ editable }: { editable: boolean }): boolean =>
      state.shown || (!state.pinsHidden && (!editable || Boolean(store.edits.open)));
    // A verification reports the errors since Submit.
    watchProblems(state.shown || state.sending || store.onPage.some(({ editable }) => !editable));
    tracker.track(store.onPage.filter(isWanted));
    showPreviews(
      tracker.placed.flatMap(({ pageNote, mark, anchor: { element } }) =>
        (pageNote.editable || pageNote.status === "draft") && element
          ? { element, tweaks: mark.tweaks }
          : [],
      ),
    );
  });
  state.on(["shown"], () => state.shown || cards.leave());
  const report = (): void => backend.report(state.url, state.shown);
  state.on(["url", "shown"], report);
  report();

  let [saved, saveTimer] = [state.preferences, 0];
  state.on(["preferences"], () => {
    // Dragging the toolbar changes them on every frame.
    clearTimeout(saveTimer);
    if (saved === state.preferences) return;
    saveTimer = setTimeout(() => backend.savePreferences(state.preferences), SAVE_DELAY_MS);
  });

  const view = new OverlayView(state, store, tracker, editor, cards, backend);
  watchTheme(state.setTheme, lifetime.signal);
  globalThis.navigation?.addEventListener("currententrychange", followNavigation, lifetime);

  return {
    clear: () => cards.handle({ type: "clear" }),
    submit: () => cards.submit(),
    get shown() {
      return state.shown;
    },
    get busy() {
      const hasUnsent = state.shown && store.onPage.some(({ editable }) => editable);
      return view.isDragging || state.sending || hasUnsent || Boolean(state.openNote);
    },
    setMode(shown, question) {
      state.setQuestion(question);
      state.setShown(shown);
    },
    setPreferences(preferences) {
      state.setPreferences(preferences);
      saved = state.preferences;
    },
    setDrafts: (drafts) => store.load(drafts),
    setSite: (site) => state.setSite(site),
    warn: (message, note) => (note ? cards.refused(note, message) : state.warn(message)),
    hideForShot(keep) {
      const { promise, resolve } = Promise.withResolvers<void>();
      if (keep === "page") void withoutPreviews(() => promise);
      view.hideForShot(keep);
      return () => {
        resolve();
        view.hideForShot(undefined);
      };
    },
    destroy() {
      lifetime.abort();
      state.setShown(false);
      showPreviews([]);
      watchProblems(false);
      tracker.destroy();
      view.destroy();
    },
  };
}
