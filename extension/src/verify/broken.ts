// Recognises a page that failed to build, load or render.

import { oneLine } from "../page/context/public.ts";
import { problems } from "../page/context/problems.ts";
import { wordsOf } from "../page/text.ts";
import { isShown } from "../page/tree.ts";
import type { Breakage } from "../wire.ts";
import { failedScripts, latest } from "./activity.ts";
import { statusOf } from "./server.ts";

/** Code that comes this soon after a click is that of another view, and no update. */
const AFTER_CLICK_MS = 300;
const ERROR_LENGTH = 800;
const OVERLAY_FRAMES = "iframe:is(#webpack-dev-server-client-overlay, #react-refresh-overlay)";
/** Next.js also has a dialog for console errors and for hydration, under which the app works. */
const NEXT_FAILURE = /Build Error|Failed to compile|Runtime \w*Error|Server Error/;
const NOT_A_CRASH = /hydrat/i;
const FAILED_UPDATE = /\[(vite|hmr)\] (Failed to reload|Update failed)/i;
const THROWN = /^(Uncaught|Unhandled rejection)|\b\w*Error: |above error occurred/;

const textOf = (root: ParentNode | null | undefined, ...selectors: string[]): string =>
  selectors
    .flatMap((selector) => root?.querySelector(selector) ?? [])
    .map((element) => (element as HTMLElement).innerText || element.textContent)
    .join(" ");

const breakage = (cause: Breakage["cause"], text: string): Breakage => ({
  cause,
  error: oneLine(text, ERROR_LENGTH),
});

/** The error that a dev server has laid over the page. */
export function errorOverlay(): Breakage | undefined {
  // Nuxt, SvelteKit, Astro and Angular use Vite's too.
  const vite = document.querySelector("vite-error-overlay")?.shadowRoot;
  const parts = [".message-body, #message-content", ".file, #code header", ".frame"];
  if (vite) return breakage("build", textOf(vite, ...parts));

  const frame = document.querySelector<HTMLIFrameElement>(OVERLAY_FRAMES);
  const framed = frame && isShown(frame) ? textOf(frame.contentDocument, "body") : "";
  if (/error/i.test(framed)) return breakage(/runtime/i.test(framed) ? "crash" : "build", framed);

  for (const { shadowRoot } of document.querySelectorAll("nextjs-portal")) {
    const dialog = textOf(shadowRoot, "[data-nextjs-dialog]");
    const failure = NEXT_FAILURE.exec(dialog);
    const text = dialog.slice(failure?.index);
    if (failure && !NOT_A_CRASH.test(text.slice(0, 200)))
      return breakage(/Build|compile/.test(failure[0]) ? "build" : "crash", text);
  }
  return undefined;
}

/** A hot update that failed leaves the old code running, and its overlay may be off or closed. */
export async function failedUpdate(deadline: number): Promise<Breakage | undefined> {
  const lines = problems(latest.updateStart);
  const logged = lines.findIndex((line) => FAILED_UPDATE.test(line));
  const thrown = lines.find((line) => THROWN.test(line));
  if (logged >= 0) return breakage("build", `${thrown ?? ""} ${lines[logged]}`);
  for (const [path, url] of failedScripts) {
    // oxlint-disable-next-line no-await-in-loop -- the first that still fails is the answer
    const status = await statusOf(url, deadline).catch(() => 0);
    if (status >= 500) return breakage("build", `HTTP ${status}: ${path}`);
    failedScripts.delete(path);
  }
  return undefined;
}

const navigation = () =>
  performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;

/**
 * Why something is missing from the page or has not changed, if a failure is the reason.
 * `hasLostMost` says that most of the page is missing, and `oldErrors` were there before the fix.
 */
export function crash(hasLostMost: boolean, oldErrors: string[]): Breakage | undefined {
  const { name, responseStatus = 0, loadEventEnd = 0 } = navigation() ?? {};
  const shown = (): string => wordsOf(document.body ?? document.documentElement, ERROR_LENGTH);
  if (hasLostMost && responseStatus >= 400 && name === location.href)
    return breakage("errorPage", `HTTP ${responseStatus}: ${shown()}`);
  const isNew = (line: string): boolean => !oldErrors.includes(line) && !NOT_A_CRASH.test(line);
  // Many a working app throws something as it starts, so that alone proves nothing.
  const isHotUpdate =
    loadEventEnd > 0 && latest.updateStart > Math.max(loadEventEnd, latest.input + AFTER_CLICK_MS);
  const lines = problems(isHotUpdate ? latest.updateStart : 0).filter(isNew);
  const thrown = lines.find((line) => THROWN.test(line));
  return thrown && (hasLostMost || isHotUpdate) ? breakage("crash", thrown) : undefined;
}

/** The console's lines, without the failures of code that a later update has replaced. */
export function currentErrors(): string[] {
  const recent = problems(latest.updateStart);
  const isFailure = (line: string): boolean =>
    THROWN.test(line) || FAILED_UPDATE.test(line) || line.startsWith("HTTP 5");
  return problems().filter((line) => recent.includes(line) || !isFailure(line));
}
