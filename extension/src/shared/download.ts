import { createElement } from "./elements.ts";

/** Saves a file. The link is never put in the document, so the page does not see it. */
export function download(name: string, content: BlobPart, type: string): void {
  const link = createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
