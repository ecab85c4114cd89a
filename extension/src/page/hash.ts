/** The unsigned 32-bit djb2 hash, over UTF-16 units. */
export function djb2(text: string): number {
  let hash = 5381;
  for (let at = 0; at < text.length; at++) hash = (hash * 33 + text.charCodeAt(at)) >>> 0;
  return hash;
}

export const HASH_LENGTH = 4;

/** A short hash, used as a fingerprint. */
export const hashOf = (text: string): string =>
  djb2(text).toString(36).padStart(HASH_LENGTH, "0").slice(-HASH_LENGTH);
