// Runs in the page's world. It keeps a copy from taking the user's focus and from adding to the
// tab's history, which no attribute of a frame prevents.

import { COPY_OPENED } from "../shared/copy-event.ts";

const INSTALLED = Symbol.for("annotation-overlay.guard");

function ignoreFocusCalls(copy: typeof window): void {
  for (const owner of [copy, copy.HTMLElement.prototype, copy.SVGElement.prototype])
    owner.focus = () => {};
  for (const { prototype } of [copy.HTMLInputElement, copy.HTMLTextAreaElement])
    prototype.select = () => {};
  const dialogs = copy.HTMLDialogElement.prototype;
  for (const name of ["show", "showModal"] as const) {
    const show = dialogs[name];
    // A dialog takes the focus as it opens, unless it is inert then.
    dialogs[name] = function (this: HTMLDialogElement) {
      const { inert } = this;
      this.inert = true;
      try {
        show.call(this);
      } finally {
        this.inert = inert;
      }
    };
  }
}

function replaceInsteadOfPush(copy: typeof window): void {
  // Not by cancelling its event, since the router's state would be lost.
  const histories = copy.History.prototype;
  histories.pushState = histories.replaceState;
  copy.navigation?.addEventListener("navigate", (event) => {
    if (event.navigationType !== "push") return;
    event.preventDefault();
    copy.location.replace(event.destination.url);
  });
}

function guard(copy: typeof window): void {
  Object.defineProperty(copy, INSTALLED, {});
  ignoreFocusCalls(copy);
  replaceInsteadOfPush(copy);
}

if (!(INSTALLED in window)) {
  // A copy that has reloaded has a new window, and gets this script itself.
  if (window !== top) guard(window);
  else {
    Object.defineProperty(window, INSTALLED, {});
    // A frame's first page inherits the window that it was made with, so this precedes its scripts.
    addEventListener(COPY_OPENED, (event) => guard((event as UIEvent).view as typeof window));
  }
}
