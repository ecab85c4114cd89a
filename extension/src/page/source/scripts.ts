// Reads a page's own scripts and their source maps again, from the servers that gave them.

/** A script as it ran, with its source map. */
export interface MappedScript {
  map: string;
  /** Absent where only its map can be had. */
  lines?: string[];
  /** The script that the map describes, if the server has built another since. */
  rebuilt?: string;
}

const TIMEOUT_MS = 8000;
const MAP_COMMENT = "//# sourceMappingURL=";
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

/** Rejects, or gives nothing, where there is no map to be had. */
export async function mappedScript(name: string): Promise<MappedScript | undefined> {
  if (!name.startsWith("http")) return evaluated(name);
  // Turbopack evaluates a hot update under its chunk's address, where another script is served.
  if (name.includes("?id=")) return;
  // The cache holds the script that ran; after an edit the server has another.
  const code = await read(name, "force-cache");
  const address = mapAddress(code);
  if (!address) return;
  const lines = code.split("\n");
  if (address.startsWith("data:")) return { map: decode(address), lines };
  const [map, served] = await Promise.all(
    [new URL(address, name).href, name].map((url) => read(url, "no-store")),
  );
  return { map: map!, lines, rebuilt: served === code ? undefined : served };
}

/** A module that has a name of its own, and no address. */
async function evaluated(name: string): Promise<MappedScript | undefined> {
  if (document.querySelector("script[src*='/_next/']")) {
    // Next.js serves the maps of server components and of evaluated modules here.
    const server = /^\w+:\/\/React\/[^/]+\/(.*)\?\d+$/.exec(name)?.[1];
    const filename = server?.includes("?id=") ? decodeURI(server) : (server ?? name);
    const map = await read(`/__nextjs_source-map?${new URLSearchParams({ filename })}`, "no-store");
    if (map || server) return { map };
  }
  for (const bundle of bundles()) {
    // oxlint-disable-next-line no-await-in-loop -- the newest bundle that has it wins
    const code = moduleIn(await read(bundle, "force-cache").catch(() => ""), name);
    const address = code && mapAddress(code);
    if (code) return address ? { map: decode(address), lines: code.split("\n") } : undefined;
  }
}

/** Newest first. A hot update takes its tag off the page, and so is known only by its request. */
function bundles(): Set<string> {
  const requests = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const requested = requests.filter(({ initiatorType }) => initiatorType === "script");
  const tagged = [...document.scripts].map(({ src }) => src).filter(Boolean);
  return new Set([...tagged, ...requested.map(({ name }) => name)].toReversed());
}

/** webpack writes each module on one line, as `eval("…")`. */
function moduleIn(bundle: string, name: string): string | undefined {
  const at = bundle.lastIndexOf(`//# sourceURL=${name}\\n`);
  if (at < 0) return;
  const line = bundle.slice(bundle.lastIndexOf("\n", at), bundle.indexOf("\n", at));
  return JSON.parse(line.slice(line.indexOf('"'), line.lastIndexOf('"') + 1));
}

function mapAddress(code: string): string | undefined {
  const at = code.lastIndexOf(MAP_COMMENT);
  return at < 0 ? undefined : code.slice(at + MAP_COMMENT.length).split(/\s/, 1)[0];
}

function decode(address: string): string {
  const bytes = Uint8Array.from(atob(address.split(",")[1] ?? ""), (byte) => byte.charCodeAt(0));
  return new TextDecoder().decode(bytes);
}

/**
 * A backend's page may load its scripts from a dev server on another port. The request is made as
 * the page, so that server's CORS rules apply, as they did to the script.
 */
function isDevServer({ origin, hostname }: URL): boolean {
  return (
    (LOOPBACK.test(hostname) || hostname === location.hostname) &&
    [...document.scripts].some(({ src }) => src.startsWith(`${origin}/`))
  );
}

async function read(address: string, cache: RequestCache): Promise<string> {
  const url = new URL(address, location.href);
  const isOther = url.origin !== location.origin && isDevServer(url);
  const response = await fetch(url, {
    ...(isOther ? { mode: "cors", redirect: "error" } : { mode: "same-origin" }),
    cache,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return response.ok ? response.text() : "";
}
