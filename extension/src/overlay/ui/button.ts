import type { Command } from "../commands.ts";
import { control } from "../input/controls.ts";
import { capsOf } from "../input/keys.ts";
import type { State } from "../state.ts";
import { html, icon, setAttributes } from "./dom.ts";

/** A button that keeps itself in step with its command. With an icon alone, it gets a tooltip. */
export function buttonFor(
  state: State,
  command: Command,
  style: string,
  ...content: (Node | string)[]
) {
  const key = command.keys?.[0];
  const caps = key ? capsOf(key).join("+") : "";
  const button = html(
    "button",
    {
      class: style,
      "aria-label": content.some((part) => typeof part === "string") ? undefined : command.name,
      "aria-keyshortcuts": caps.replace("Ctrl", "Control") || undefined,
      "data-tip": `${command.name}  ${caps}`.trim(),
    },
    command.icon ? icon(command.icon) : "",
    ...content,
  );
  state.watch(() =>
    setAttributes(button, {
      "aria-pressed": command.isOn?.(),
      // Unlike `disabled`, this keeps the focus on Undo when nothing is left to undo.
      "aria-disabled": command.isEnabled && !command.isEnabled(),
    }),
  );
  return control(button, { press: command.run });
}
