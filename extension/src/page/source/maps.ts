// Gets the source maps of a page's own scripts, from its own origin and nowhere else.

import type { ScriptMap } from "../../wire.ts";

const TIMEOUT_MS = 8000;
/** Leaves room in one message to the host. */
const MAX_CHARACTERS = 24_000_000;
const MAP_COMMENT = "//# sourceMappingURL=";

/** The maps that could be had, in the order of their scripts. */
export async function mapsOf(scripts: string[]): Promise<ScriptMap[]> {
  const maps = await Promise.all(
    [...new Set(scripts)].map(async (script) => ({
      script,
      json: await mapOf(script).catch(() => ""),
    })),
  );
  let room = MAX_CHARACTERS;
  return maps.filter(({ json }) => json && (room -= json.length) > 0);
}

async function mapOf(script: string): Promise<string> {
  if (!script.startsWith("http")) {
    // Next.js serves the maps of server components and of evaluated modules here.
    const server = /^\w+:\/\/React\/[^/]+\/(.*)\?\d+$/.exec(script)?.[1];
    const filename = server?.includes("?id=") ? decodeURI(server) : (server ?? script);
    return read(`/__nextjs_source-map?${new URLSearchParams({ filename })}`, "no-store");
  }
  // Turbopack evaluates a hot update under its chunk's address, where another script is served.
  if (script.includes("?id=")) return "";
  // The cache holds the script that ran; after an edit the server has another.
  const code = await read(script, "force-cache");
  const at = code.lastIndexOf(MAP_COMMENT);
  if (at < 0) return "";
  const address = code.slice(at + MAP_COMMENT.length).split(/\s/, 1)[0] ?? "";
  return address.startsWith("data:")
    ? new TextDecoder().decode(Uint8Array.from(atob(address.split(",")[1] ?? ""), byteOf))
    : read(new URL(address, script).href, "no-store");
}

const byteOf = (character: string): number => character.charCodeAt(0);

async function read(address: string, cache: RequestCache): Promise<string> {
  const response = await fetch(new URL(address, location.href), {
    mode: "same-origin",
    cache,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return response.ok ? response.text() : "";
}
