// What the overlay remembers across pages.

import type { Outside, Preferences } from "../shared/outside.ts";
import type { State } from "./state.ts";

const SAVE_PAUSE_MS = 150;

export function keepPreferences(state: State, outside: Outside): (saved: Preferences) => void {
  const read = () => ({ color: state.color, live: state.live, dock: state.dock });
  let known = JSON.stringify(read());
  let timer: number | undefined;
  state.watch(() => {
    if (known === (known = JSON.stringify(read()))) return;
    // Dragging the toolbar changes them on every frame.
    clearTimeout(timer);
    timer = setTimeout(() => outside.savePreferences(read()), SAVE_PAUSE_MS);
  });
  return (saved) => {
    const { color, live, dock } = { ...read(), ...saved };
    state.set({ color, live, dock });
    known = JSON.stringify(read());
  };
}
