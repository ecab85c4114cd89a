import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { excess } from "../shared/limits.ts";
import { LIMITS } from "../wire.ts";
import { Notice, useFirstFocus } from "./controls.tsx";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onValue(value: string): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** The field in which the user writes. It grows with its text, and never cuts a paste short. */
export function Field({ label, onValue, ...rest }: Props): JSX.Element {
  const field = useFirstFocus<HTMLTextAreaElement>();
  useLayoutEffect(() => field.current?.setSelectionRange(rest.value.length, rest.value.length), []);
  return (
    <textarea
      ref={field}
      rows={1}
      dir="auto"
      aria-label={label}
      aria-invalid={excess(rest.value) > 0}
      onInput={(event) => onValue(event.currentTarget.value)}
      {...rest}
    />
  );
}

export function LengthNotice({ text }: { text: string }): JSX.Element | null {
  const over = excess(text);
  if (over === 0) return null;
  return (
    <Notice tone="bad">
      The limit is {LIMITS.commentChars.toLocaleString("en")} characters. Take out{" "}
      {over.toLocaleString("en")} to go on.
    </Notice>
  );
}
