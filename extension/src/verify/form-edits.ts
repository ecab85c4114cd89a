// What the user has entered into the page, and a reload would lose.

export const FIELDS = "input, textarea, select, [contenteditable]";

/** What each field held before the user first changed it, or `null` if that is not known. */
const firstValues = new WeakMap<Element, string | null>();
const enteredFrames = new WeakSet<Element>();

function valueOf(field: Element): string {
  const { type, checked, value } = field as HTMLInputElement;
  return type === "checkbox" ? String(checked) : (value ?? field.textContent.trim());
}

function recordEdit(event: Event): void {
  const field = event.composedPath()[0] as HTMLInputElement;
  if (!event.isTrusted || firstValues.has(field)) return;
  const toggled = field.type === "checkbox" ? String(!field.checked) : null;
  firstValues.set(field, event.type === "beforeinput" ? valueOf(field) : toggled);
}

function recordFocus(): void {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused?.localName === "iframe") enteredFrames.add(focused);
}

/** Returns a function that stops watching. */
export function watchFormEdits(): () => void {
  const lifetime = new AbortController();
  const options = { capture: true, signal: lifetime.signal };
  for (const type of ["beforeinput", "input"]) addEventListener(type, recordEdit, options);
  addEventListener("blur", recordFocus, options);
  return () => lifetime.abort();
}

export function hasUnsavedInput(field: Element): boolean {
  if (firstValues.has(field)) return firstValues.get(field) !== valueOf(field);
  // It may have been edited in a frame or before injection. The browser flags it on blur.
  const wasLeft = field.matches(":user-valid, :user-invalid");
  if (!field.matches(":read-write")) return wasLeft;
  const mayBeEdited = wasLeft || field.matches(":focus, [contenteditable]");
  return mayBeEdited && !!(valueOf(field) || (field as HTMLInputElement).defaultValue);
}

/** What is typed in another origin's frame cannot be seen, so having been in it is enough. */
export function mayHaveUnsavedInput(frame: HTMLIFrameElement): boolean {
  const hasFocus = (frame.getRootNode() as Document).activeElement === frame;
  return !frame.contentDocument && (hasFocus || enteredFrames.has(frame));
}
