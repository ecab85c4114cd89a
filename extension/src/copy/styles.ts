// A document's CSS as one text that needs no other file, as an SVG image must have it.

import { base64Of } from "../shared/pictures.ts";

const URLS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^"')\s]*))\s*\)/g;
/** Another site's stylesheet cannot be read. One that only brings fonts does not lay the page out. */
const OF_FONTS = /font|icon|typekit/i;
const TIMEOUT_MS = 3000;

const files = new Map<string, Promise<string>>();

/** A file of the page's origin as a `data:` address. Any other gives an empty one. */
export function dataUrlOf(url: string): Promise<string> {
  if (url.startsWith("data:")) return Promise.resolve(url);
  const read = async (): Promise<string> => {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { mode: "same-origin", cache: "force-cache", signal });
    const blob = await response.blob();
    return `data:${blob.type.split(";")[0]};base64,${await base64Of(blob)}`;
  };
  if (!files.has(url))
    files.set(
      url,
      read().catch(() => "data:,"),
    );
  return files.get(url)!;
}

export async function withFilesInside(css: string, base: string): Promise<string> {
  const inside = await Promise.all(
    Array.from(css.matchAll(URLS), async ([whole, double, single, bare]) => {
      const url = double ?? single ?? bare!;
      if (/^(#|data:|$)/.test(url)) return whole;
      return `url("${await dataUrlOf(URL.parse(url, base)?.href ?? "data:,")}")`;
    }),
  );
  let index = 0;
  return css.replace(URLS, () => inside[index++]!);
}

/** Rejects if a stylesheet that may lay the page out cannot be read. */
async function cssOf(sheet: CSSStyleSheet | null): Promise<string> {
  if (!sheet || sheet.disabled) return "";
  let rules: CSSRule[];
  try {
    rules = [...sheet.cssRules];
  } catch (cause) {
    if (OF_FONTS.test(sheet.href ?? "")) return "";
    throw new Error("it has another site's stylesheet.", { cause });
  }
  const imports = rules.filter((rule) => rule instanceof CSSImportRule);
  const others = rules.filter((rule) => !(rule instanceof CSSImportRule));
  // The browser loses some shorthands with variables when it writes rules out.
  const source = imports.length === 0 && sheet.ownerNode?.textContent?.trim();
  const own = source || others.map(({ cssText }) => cssText).join("\n");
  const parts = await Promise.all([
    ...imports.map(async ({ styleSheet, layerName }) => {
      const css = await cssOf(styleSheet);
      return layerName === null ? css : `@layer ${layerName} {${css}}`;
    }),
    withFilesInside(own, sheet.href ?? document.baseURI),
  ]);
  return `@media ${sheet.media.mediaText || "all"} {${parts.join("\n")}}`;
}

export async function allCss(): Promise<string> {
  const all = await Promise.all(
    [...document.styleSheets, ...document.adoptedStyleSheets].map(cssOf),
  );
  // The root of the image is its `svg`. This selects the page's, with the same specificity.
  return all.join("\n").replace(/(?<!\\):root\b/g, ":is(html, :not(*):root)");
}
