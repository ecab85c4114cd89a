import { capsOf } from "../../shared/chords.ts";
import { onKeysChange, SHORTCUTS } from "../../shared/shortcuts.ts";
import { type Command, type Commands, keysFor } from "../commands.ts";
import type { State } from "../state.ts";
import { html, icon, show } from "./dom.ts";

type Line = Pick<Command, "name" | "shortcut" | "fixedKeys" | "icon">;

function section(title: string, lines: Line[]): HTMLElement {
  const rows = lines.flatMap((one) => {
    const [key] = keysFor(one);
    if (!key) return [];
    return [
      html("dt", {}, one.icon ? icon(one.icon) : "", one.name),
      html("dd", {}, ...capsOf(key).map((cap) => html("kbd", {}, cap))),
    ];
  });
  return html("div", {}, html("h2", {}, title), html("dl", {}, ...rows));
}

const line = (name: string, key: string): Line => ({ name, fixedKeys: [key] });
const plain = (command: Command): Line => ({ ...command, icon: undefined });

function sectionsOf(commands: Commands): HTMLElement[] {
  const { tools, comment, erase, color, undo, redo, browse, freeze, list, review, submit } =
    commands;
  return [
    section("Tools", [...tools, browse, freeze]),
    section("Marks", [
      comment,
      line("Comment on any mark", "Double click"),
      line("Add to the same note", "Shift+Click"),
      line("Parent, child, sibling", "↑+↓+←+→"),
      ...[commands.copySource, erase, color, undo, redo].map(plain),
    ]),
    section("Notes", [
      line("Confirm a comment", "Enter"),
      line("New line", "Shift+Enter"),
      ...[submit, list, review].map(plain),
      line("Cancel, then close", "Esc"),
      { name: SHORTCUTS.toggle.name, shortcut: "toggle" },
      { name: "These keys", shortcut: "help" },
    ]),
  ];
}

export function createHelp(state: State, commands: Commands): HTMLElement {
  const attributes = { class: "help sheet", role: "dialog", "aria-label": "Keys", tabindex: 0 };
  const help = html("div", attributes);
  onKeysChange.listen(() => help.replaceChildren());
  state.watch(() => {
    if (state.help && !help.firstChild) help.append(...sectionsOf(commands));
    show(help, state.help);
  });
  return help;
}
