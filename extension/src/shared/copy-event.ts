/** Hands a new copy's window, as the event's `view`, to the page's world. */
export const COPY_OPENED = "annotation-overlay:copy-opened";
