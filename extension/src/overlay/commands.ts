// The user's commands. The toolbar, the shortcuts and the help panel are built from them.

import * as icons from "../shared/icons.ts";
import { WALKS } from "../shared/keys.ts";
import { MARK_COLORS } from "../shared/theme.ts";
import type { MarkKind, Point } from "../wire.ts";
import { behaviourOf } from "./input/controls.ts";
import { chordOf } from "./input/keys.ts";
import type { PointerHandler } from "./input/pointer-handler.ts";
import type { Cards } from "./notes/cards.ts";
import type { MarkEditor } from "./notes/mark-editor.ts";
import type { NoteStore } from "./notes/store.ts";
import type { State } from "./state.ts";
import { TOOLS } from "./tools/index.ts";

export interface Command {
  name: string;
  icon?: string;
  /** The first is the one that is shown. */
  keys?: string[];
  /** The shortcut that also works while the page has the keyboard, and when. */
  global?: { key: string; when(): boolean };
  run(): void;
  isEnabled?(): boolean;
  isOn?(): boolean;
}

export type Commands = ReturnType<typeof createCommands>;

export function createCommands(
  state: State,
  store: NoteStore,
  editor: MarkEditor,
  cards: Cards,
  input: PointerHandler,
) {
  const isShown = (): boolean => state.shown;
  const current = () => store.draft(state.current) ?? store.drafts.at(-1);
  const toggleCard = (kind: "list" | "picker") => (): void =>
    state.card?.kind === kind ? cards.leave() : cards.open({ kind });

  function setColor(color: string): void {
    const draft = store.draft(state.openNote);
    if (draft) editor.recolor(draft, color);
    state.setPreferences({ color });
  }

  const tools = (Object.keys(TOOLS) as MarkKind[]).map((kind, index): Command => ({
    name: TOOLS[kind].name,
    icon: TOOLS[kind].icon,
    keys: [`${index + 1}`],
    run: () => (cards.leave(), state.selectTool(kind)),
    isOn: () => state.tool === kind && !state.browsing,
  }));

  const colors = MARK_COLORS.map(({ name, value }): Command => ({
    name,
    run: () => setColor(value),
    isOn: () => state.preferences.color === value,
  }));

  const named = {
    comment: {
      name: "Comment on the last mark",
      keys: ["Enter", "Shift+Enter"],
      run: () => cards.visit(current()!.id),
      isEnabled: () => Boolean(current()),
    },
    erase: {
      name: "Delete the last note",
      keys: ["Delete", "Backspace"],
      run: () => store.discard([current()!.id]),
      isEnabled: () => Boolean(current()),
    },
    color: {
      name: "Next colour",
      keys: ["C"],
      run: () => colors[(colors.findIndex((one) => one.isOn!()) + 1) % colors.length]!.run(),
    },
    undo: {
      name: "Undo",
      icon: icons.undo,
      keys: ["Mod+Z"],
      run: () => (state.toast?.undo ? state.toast.undo() : store.undo()),
      isEnabled: () => store.canUndo || Boolean(state.toast?.undo),
    },
    redo: {
      name: "Redo",
      icon: icons.redo,
      keys: ["Mod+Shift+Z", "Mod+Y"],
      run: () => store.redo(),
      isEnabled: () => store.canRedo,
    },
    browse: {
      name: "Browse the page",
      icon: icons.hand,
      keys: ["Alt+B", "B"],
      global: { key: "Alt+B", when: isShown },
      run: () => (cards.leave(), state.toggleBrowsing()),
      isOn: () => state.browsing,
    },
    freeze: {
      name: "Freeze motion and hover",
      icon: icons.pause,
      keys: ["Alt+F", "F"],
      global: { key: "Alt+F", when: isShown },
      run: state.toggleFrozen,
      isOn: () => state.frozen,
    },
    list: {
      name: "All notes",
      icon: icons.list,
      keys: ["L"],
      run: toggleCard("list"),
      isOn: () => state.card?.kind === "list",
    },
    destination: { name: "Choose who gets the notes", run: toggleCard("picker") },
    live: {
      name: "Live",
      run: () => state.setPreferences({ live: !state.preferences.live }),
      isOn: () => state.preferences.live,
    },
    review: {
      name: "Review the agent's work",
      keys: ["Alt+R", "R"],
      global: { key: "Alt+R", when: () => cards.toReview.length > 0 },
      run: () => (state.setPinsHidden(false), cards.step(1)),
      isEnabled: () => cards.toReview.length > 0,
    },
    acceptAll: { name: "Accept all", run: () => cards.acceptAll() },
    help: {
      name: "Keys",
      icon: icons.help,
      keys: ["?"],
      run: () => (cards.leave(), state.setHelp(!state.help)),
      isOn: () => state.help,
    },
    submit: {
      name: "Submit",
      keys: ["Mod+Enter"],
      global: { key: "Mod+Enter", when: () => state.shown && store.siteDrafts.length > 0 },
      run: () => cards.submit(),
    },
    close: {
      name: "Close",
      icon: icons.close,
      keys: ["Escape", "Mod+Shift+A"],
      global: { key: "Mod+Shift+A", when: () => true },
      run: state.toggleToolbar,
    },
  } satisfies Record<string, Command>;

  const all: Command[] = [...tools, ...Object.values(named)];

  /** Escape closes the innermost thing first. */
  function escape(): void {
    if (state.help) state.setHelp(false);
    else if (state.card) cards.close();
    else if (input.walked) input.rehover();
    else state.setShown(false);
  }

  /** Returns whether the key was handled. `focused` is our control that has the focus. */
  function press(event: KeyboardEvent, isOurs: boolean, focused: Element | null): boolean {
    const chord = chordOf(event);
    const arrow = NUDGES[chord];
    const onControl = focused?.localName === "button";
    const command = all.find(({ keys = [], global }) =>
      isOurs && state.shown ? keys.includes(chord) : global?.key === chord && global.when(),
    );
    if (isOurs && chord === "Escape") return event.repeat || (escape(), true);
    if (isOurs && onControl && /^(Enter| )$/.test(chord)) return false;

    const onShield = focused?.matches(".shield");
    // A key that missed the card as it took the focus is not a command.
    if (isOurs && !onControl && state.card && TYPING.test(chord)) return true;
    // A held key deletes one note, and not one after another.
    if (command === named.erase && event.repeat) return true;
    if (command === named.submit && !isOurs && mayTakeText(event)) return false;
    if (chord === "Tab" && onShield)
      focused!.parentElement!.querySelector<HTMLElement>(".grip")!.focus();
    else if (isOurs && onControl && arrow) behaviourOf(focused, "nudge")?.(arrow);
    else if (isOurs && arrow && state.marking && state.tool === "select") input.walk(WALKS[chord]!);
    else if (command === named.comment && input.walked) input.pick(event.shiftKey);
    else if (!command) return false;
    else if (command.isEnabled?.() !== false) command.run();
    return true;
  }

  return { ...named, tools, colors, press };
}

const TYPING = /^(Shift\+)?(.|Backspace|Delete)$/;

/** Editors are made of all kinds of elements, so it is those that take no text that are named. */
function mayTakeText(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0] as Element;
  return target.matches(":read-write") || !target.matches("html, body, a, button, summary");
}

const NUDGES: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};
