/** `navigator.clipboard` is missing on plain HTTP, and a page's policy can deny it to a frame. */
export function copyText(text: string): void {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData!.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, true);
  const done = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  if (!done) throw new Error("The browser refused to copy. Try again, or export a file.");
}
