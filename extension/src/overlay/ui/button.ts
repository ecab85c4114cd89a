import { capsOf } from "../../shared/chords.ts";
import { type Command, keysFor } from "../commands.ts";
import { control } from "../input/controls.ts";
import type { State } from "../state.ts";
import { html, icon, setAttributes } from "./dom.ts";

/** A button that keeps itself in step with its command. With an icon alone, it gets a tooltip. */
export function buttonFor(
  state: State,
  command: Command,
  style: string,
  ...content: (Node | string)[]
) {
  const button = html(
    "button",
    {
      class: style,
      "aria-label": content.some((part) => typeof part === "string") ? undefined : command.name,
    },
    command.icon ? icon(command.icon) : "",
    ...content,
  );
  state.watch(() => {
    const [key] = keysFor(command);
    const caps = key ? capsOf(key).join("+") : "";
    setAttributes(button, {
      "aria-keyshortcuts": caps.replace("Ctrl", "Control") || undefined,
      "data-tip": `${command.tip ?? command.name}  ${caps}`.trim(),
      "aria-pressed": command.isOn?.(),
      // Unlike `disabled`, this keeps the focus on Undo when nothing is left to undo.
      "aria-disabled": command.isEnabled && !command.isEnabled(),
    });
  });
  return control(button, { press: command.run });
}
