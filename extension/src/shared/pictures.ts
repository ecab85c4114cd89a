import type { Draft, PictureId } from "../wire.ts";

/** The pictures, crops and references of these drafts. */
export function picturesOf(drafts: Draft[]): PictureId[] {
  const marks = drafts.flatMap((draft) => draft.marks);
  const ofMarks = marks.flatMap(({ crop, picture }) => [crop?.picture ?? [], picture ?? []].flat());
  return [...new Set([...ofMarks, ...drafts.flatMap((draft) => draft.references)])];
}

export function dataUrl(base64: string): string {
  return `data:image/${base64.startsWith("/9j/") ? "jpeg" : "png"};base64,${base64}`;
}

export async function base64Of(blob: Blob): Promise<string> {
  return new Uint8Array(await blob.arrayBuffer()).toBase64();
}
