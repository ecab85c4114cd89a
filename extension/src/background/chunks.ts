// Long messages cross the native port in chunks, as in src/protocol/frame.rs.

import { AppError } from "../shared/errors.ts";
import { wellFormedJson } from "../shared/export.ts";
import { type FromExtension, LIMITS, type ToExtension } from "../wire.ts";

export interface Chunk {
  type: "chunk";
  text: string;
  last: boolean;
}

const CHUNK_UNITS = 1 << 20;

/** Splits `message` into frames. Replaces lone surrogates, which the host rejects. */
export function framesOf(message: FromExtension): object[] {
  const json = wellFormedJson(message);
  if (json.length <= CHUNK_UNITS) return [JSON.parse(json)];
  if (new Blob([json]).size > LIMITS.messageBytes) {
    const limit = `${LIMITS.messageBytes >> 20} MB`;
    throw new AppError("tooLarge", `This is over ${limit}. Send fewer notes or pictures at once.`);
  }
  const chunks: Chunk[] = [];
  for (let start = 0, end; start < json.length; start = end) {
    end = start + CHUNK_UNITS;
    if (json.codePointAt(end - 1)! > 0xffff) end--;
    chunks.push({ type: "chunk", text: json.slice(start, end), last: end >= json.length });
  }
  return chunks;
}

/** A port listener that reassembles chunks into messages. */
export function joinFrames(receive: (message: ToExtension) => void) {
  let joined = "";
  return (frame: ToExtension | Chunk): void => {
    if (frame.type !== "chunk") return receive(frame);
    joined += frame.text;
    if (!frame.last) return;
    const json = joined;
    joined = "";
    receive(JSON.parse(json));
  };
}
