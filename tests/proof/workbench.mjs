// Chromium with a bundle of the extension's page code, and without the extension around it.

import { createRequire } from "node:module";
import { join } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

const esbuild = createRequire(new URL("../../extension/", import.meta.url))("esbuild");

/** Bundles `entry`, whose exports each opened page gets as `api`. */
export async function startWorkbench(entry) {
  const options = { entryPoints: [entry], bundle: true, write: false, globalName: "api" };
  const [bundle] = (await esbuild.build(options)).outputFiles;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await context.addInitScript(`${bundle.text}; globalThis.api = api;`);

  async function pageAfter(load) {
    const page = await context.newPage();
    await load(page);
    return page;
  }
  return {
    open: (url) => pageAfter((page) => page.goto(url)),
    show: (html) => pageAfter((page) => page.setContent(`<!doctype html>${html}`)),
    close: () => browser.close(),
  };
}

/** For a test file: `inPage(html, (api, argument) => …, argument)` runs on a new page. */
export function usePageCode() {
  let workbench;
  before(async () => (workbench = await startWorkbench(join(import.meta.dirname, "page-api.js"))));
  after(() => workbench.close());
  return async (html, work, argument) => {
    const page = await workbench.show(html);
    const result = await page.evaluate(`(${work})(api, ${JSON.stringify(argument)})`);
    await page.close();
    return result;
  };
}
