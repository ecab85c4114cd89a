import type { Command, Commands } from "../commands.ts";
import { capsOf } from "../input/keys.ts";
import type { State } from "../state.ts";
import { html, icon, show } from "./dom.ts";

type Line = Pick<Command, "name" | "keys" | "icon">;

function section(title: string, lines: Line[]): HTMLElement {
  const rows = lines.flatMap(({ name, keys, icon: path }) => [
    html("dt", {}, path ? icon(path) : "", name),
    html("dd", {}, ...capsOf(keys![0]!).map((cap) => html("kbd", {}, cap))),
  ]);
  return html("div", {}, html("h2", {}, title), html("dl", {}, ...rows));
}

const line = (name: string, key: string): Line => ({ name, keys: [key] });
const plain = ({ name, keys }: Command): Line => ({ name, keys });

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
      ...[erase, color, undo, redo].map(plain),
    ]),
    section("Notes", [
      line("Confirm a comment", "Enter"),
      line("New line", "Shift+Enter"),
      ...[submit, list, review].map(plain),
      line("Cancel, then close", "Esc"),
      line("Show or hide", "Mod+Shift+A"),
      line("These keys", "?"),
    ]),
  ];
}

export function createHelp(state: State, commands: Commands): HTMLElement {
  const attributes = { class: "help sheet", role: "dialog", "aria-label": "Keys", tabindex: 0 };
  const help = html("div", attributes);
  state.watch(() => {
    if (state.help && !help.firstChild) help.append(...sectionsOf(commands));
    show(help, state.help);
  });
  return help;
}
