// The small pieces that every card, and the status page, is made of.

import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { alert, ICON_ATTRIBUTES } from "../shared/icons.ts";
import type { PanelAction } from "../shared/panel.ts";
import { usePanel } from "./context.ts";

export function Icon({ path }: { path: string }): JSX.Element {
  return (
    <svg class="icon" {...ICON_ATTRIBUTES}>
      <path d={path} />
    </svg>
  );
}

export interface ButtonProps extends ComponentProps<"button"> {
  /** What a click emits to the overlay. */
  action?: PanelAction;
}

export function Button({ action, ...props }: ButtonProps): JSX.Element {
  const panel = usePanel();
  return <button type="button" class="button" onClick={() => panel.emit(action!)} {...props} />;
}

interface IconButtonProps extends ButtonProps {
  icon: string;
  label: string;
  /** The key that does the same. */
  keys?: string;
  primary?: boolean;
}

export function IconButton({ icon, label, keys, primary, ...rest }: IconButtonProps): JSX.Element {
  return (
    <Button
      class={primary ? "icon-button primary" : "icon-button"}
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      {...rest}
    >
      <Icon path={icon} />
    </Button>
  );
}

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

interface NoticeProps {
  tone: Tone;
  icon?: string;
  children: ComponentChildren;
}

export function Notice(props: NoticeProps): JSX.Element {
  return (
    <div class="notice" data-tone={props.tone} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon path={props.icon ?? alert} />
      <div>{props.children}</div>
    </div>
  );
}

export function ErrorNotice({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <Notice tone="bad">
      <Prose text={text} />
    </Notice>
  ) : null;
}

/** Text in which backquotes mark code. All else in it stays text. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

/** A ref whose element takes the focus when its card opens. */
export function useFirstFocus<T extends HTMLElement>() {
  const ref = useRef<T>(null);
  useLayoutEffect(() => ref.current?.focus({ preventScroll: true }), []);
  return ref;
}
