// The controls with which a user changes an element in place of describing the change.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { TweakAction, TweakField } from "../../shared/panel.ts";
import { readValue } from "../../shared/tweak-values.ts";
import { isPlainEnter } from "../keys.ts";

const LABELS: Record<string, string> = {
  text: "Text",
  color: "Colour",
  "background-color": "Fill",
  fill: "Fill",
  stroke: "Stroke",
  "stroke-width": "Line",
  "font-family": "Font",
  "font-size": "Size",
  "font-weight": "Weight",
  width: "Width",
  height: "Height",
  padding: "Padding",
  margin: "Margin",
  gap: "Gap",
  "border-radius": "Radius",
};
const EXPECTED: Record<string, string> = {
  color: "a colour",
  length: "a length",
  weight: "a weight",
  font: "a font",
};
const WIDE = new Set(["text", "color", "font"]);
const COMMON_FONTS = ["system-ui", "sans-serif", "serif", "monospace"];

interface Props {
  fields: TweakField[];
  onAction: (action: TweakAction) => void;
  /** Enter in a field. */
  onConfirm?: () => void;
}

export function TweakControls({ fields, onAction, onConfirm }: Props): JSX.Element {
  return (
    <div class="tweaks" role="group" aria-label="Adjust the element">
      {fields.map((field) => (
        <Control
          key={field.property}
          field={field}
          confirm={onConfirm}
          set={(to) => onAction({ property: field.property, to })}
        />
      ))}
    </div>
  );
}

function readable({ kind }: TweakField, value: string): string {
  if (kind === "length") return value.replace(/(\.\d\d)\d+/g, "$1");
  return kind === "color" && value === "#00000000" ? "transparent" : value;
}

/** Every number in a value, moved by `steps`. */
function stepped(field: TweakField, value: string, steps: number): string {
  if (field.kind === "weight") {
    return String(Math.min(900, Math.max(100, Number(value) + 100 * Math.sign(steps))));
  }
  const least = field.property === "margin" ? -Infinity : 0;
  return (/\d/.test(value) ? value : "0px").replace(/-?[\d.]+/g, (number) =>
    String(Math.max(least, Math.round(Number(number)) + steps)),
  );
}

interface ControlProps {
  field: TweakField;
  set: (to?: string) => void;
  confirm?: () => void;
}

function Control({ field, set, confirm }: ControlProps): JSX.Element {
  // What is being typed stays as typed, though it may not be a value yet.
  const [typed, setTyped] = useState<string>();
  const value = field.to ?? field.from;
  const label = LABELS[field.property] ?? field.property;
  const id = `tweak-${field.property}`;
  const numeric = field.kind === "length" || field.kind === "weight";

  const isInvalid = Boolean(typed?.trim()) && !readValue(field, typed!);
  /** The valid texts since the field got the focus, and the value that it had before them. */
  const history = useRef({ before: field.to, valid: [] as string[] });

  function type(text: string): void {
    setTyped(text);
    const { before, valid } = history.current;
    if (readValue(field, text)) {
      valid.push(text);
      return set(text);
    }
    // `#ff00` is valid, but was only typed on the way to `#ff000`.
    history.current.valid = valid.filter((earlier) => text && !text.startsWith(earlier));
    set(history.current.valid.at(-1) ?? before);
  }

  function choose(to?: string): void {
    setTyped(undefined);
    history.current = { before: to, valid: [] };
    set(to);
  }

  function focus({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    history.current = { before: field.to, valid: [] };
    if (field.kind !== "text") currentTarget.select();
  }

  function step(event: KeyboardEvent): void {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!numeric || !direction || event.altKey) return;
    event.preventDefault();
    const shown = typed !== undefined && /^-?\d/.test(typed) ? typed : value;
    type(stepped(field, shown, direction * (event.shiftKey ? 10 : 1)));
  }

  return (
    <div class="tweak" data-wide={WIDE.has(field.kind)} data-changed={field.to !== undefined}>
      <label for={id}>{label}</label>
      <div class="tweak-box">
        {field.kind === "color" && (
          <span class="tweak-swatch" style={{ "--swatch": value }}>
            <input
              type="color"
              aria-label={`Pick ${label.toLowerCase()}`}
              value={value.slice(0, 7)}
              onInput={(event) => choose(event.currentTarget.value)}
            />
          </span>
        )}
        <input
          id={id}
          list={`${id}-choices`}
          autocomplete="off"
          spellcheck={field.kind === "text"}
          title={numeric ? "↑ and ↓ step the value; with Shift, by ten" : undefined}
          value={typed ?? readable(field, value)}
          aria-invalid={isInvalid}
          aria-describedby={isInvalid ? `${id}-problem` : undefined}
          onFocus={focus}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={(event) => (isPlainEnter(event) ? isInvalid || confirm?.() : step(event))}
          onBlur={() => isInvalid || setTyped(undefined)}
        />
        <datalist id={`${id}-choices`}>
          {field.choices.map(([name, choice]) => (
            <option key={name} value={name} label={choice} />
          ))}
          {field.kind === "font" && COMMON_FONTS.map((font) => <option key={font} value={font} />)}
        </datalist>
        {field.to !== undefined && (
          <button
            type="button"
            aria-label={`Reset ${label.toLowerCase()}`}
            title={`Back to ${field.from}`}
            onClick={() => choose()}
          >
            ↺
          </button>
        )}
      </div>
      {isInvalid && (
        <span id={`${id}-problem`} class="tweak-problem" role="status">
          Not {EXPECTED[field.kind]}. It stays {readable(field, value)}.
        </span>
      )}
      {field.variable && !isInvalid && (
        <code class="clipped" title="The page's variable with this value">
          {field.variable}
        </code>
      )}
    </div>
  );
}
