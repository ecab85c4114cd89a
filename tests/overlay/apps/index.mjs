import { join } from "node:path";
import { build } from "esbuild";
import { pageOf } from "../fixture.mjs";

/** The pages of one of the React apps in this folder. */
export async function appOf(
  name,
  html = pageOf(`<div id="root"></div><script src="/app.js"></script>`),
) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, `${name}.jsx`)],
    bundle: true,
    jsx: "automatic",
    write: false,
    logLevel: "error",
  });
  return { "/": html, "/app.js": outputFiles[0].text };
}
