// What the user has entered into the page, and a reload would lose.

export const FIELDS = "input, textarea, select, [contenteditable]";

/** What each field held before the user first changed it, or `null` if that is not known. */
const firstValues = new WeakMap<Element, string | null>();
/** The fields edited at this address. An app keeps their values after it has removed them. */
let edited = { address: "", fields: new Set<Element>() };
const enteredFrames = new WeakSet<Element>();

const CONTROLS = `canvas, [draggable=true], [aria-pressed], [role=checkbox], [role=switch],
  [role=radio], [role=slider], [role=spinbutton], [role=combobox]:not(input)`;
const STATES = ["aria-checked", "aria-pressed", "aria-valuenow"];
/** Hand-made controls, with their state before the user first worked them. */
const firstStates = new Map<Element, string | null>();

/** What a canvas holds cannot be read, so having pressed in it is enough. */
function stateOf(control: Element): string | null {
  if (control.localName === "canvas") return null;
  const parent = control.matches("[draggable=true]") ? control.parentElement : null;
  const place = parent ? [...parent.children].indexOf(control) : "";
  const choice = control.role === "combobox" ? control.textContent : "";
  return [...STATES.map((name) => control.getAttribute(name)), place, choice].join();
}

function recordUse(event: Event): void {
  const control = (event.composedPath()[0] as Element).closest?.(CONTROLS);
  if (event.isTrusted && control && !firstStates.has(control))
    firstStates.set(control, stateOf(control));
}

/** Whether the user has drawn in a canvas, or changed a control that is not a field. */
export function hasUnsavedWork(): boolean {
  for (const [control, state] of firstStates) {
    if (!control.isConnected) firstStates.delete(control);
    else if (state === null || state !== stateOf(control)) return true;
  }
  return false;
}

function valueOf(field: Element): string {
  const { type, checked, value } = field as HTMLInputElement;
  return type === "checkbox" ? String(checked) : (value ?? field.textContent.trim());
}

function editedHere(): Set<Element> {
  if (edited.address !== location.href) edited = { address: location.href, fields: new Set() };
  return edited.fields;
}

/** Whether the user has filled in a field that has gone, as in an earlier step of a wizard. */
export function hasRemovedInput(): boolean {
  return [...editedHere()].some((field) => !field.isConnected && hasUnsavedInput(field));
}

function recordEdit(event: Event): void {
  const field = event.composedPath()[0] as HTMLInputElement;
  if (!event.isTrusted) return;
  editedHere().add(field);
  if (firstValues.has(field)) return;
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
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, recordUse, options);
  addEventListener("blur", recordFocus, options);
  globalThis.navigation?.addEventListener("currententrychange", editedHere, options);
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
