// One browser and one agent for a test file, and a page of its own for each test.

import { after, before } from "node:test";
import { startWorld } from "../support/index.mjs";

export const STYLE = `<!doctype html><meta charset="utf-8"><style>
  body { margin: 40px; font: 16px sans-serif; background: #fff }
  button { padding: 10px 20px; border: 0; color: #fff; background: #0000ff }
  td { padding: 10px }
</style>`;

export function useScene(browserOptions) {
  const scene = {
    /** Serves `html` and opens the overlay on it. `fix` changes what a reload would get. */
    async open(t, html) {
      const pages = { "/": STYLE + html };
      const tab = await scene.browser.annotate(`${await scene.world.serve(pages)}/`);
      t.after(() => tab.page.close());
      return Object.assign(tab, {
        url: tab.page.url(),
        fix: (fixed) => (pages["/"] = STYLE + fixed),
        /** Replaces the body, as a hot update does. */
        update: (body) => tab.page.evaluate((markup) => (document.body.innerHTML = markup), body),
        scrollY: () => tab.page.evaluate(() => scrollY),
      });
    },

    /** Submits the tab's drafts, and gives the id of the note and a way to check it. */
    async send(tab) {
      await tab.submit();
      const { annotations } = await scene.agent.call("watch_annotations", {
        batchWindowSeconds: 0,
      });
      const { id } = annotations.find(({ url }) => url === tab.url);
      const verify = (options) => scene.agent.call("verify", { annotationId: id, ...options });
      return { id, verify };
    },

    /** Opens a page, marks an element and submits. */
    async noteOn(t, html, selector) {
      const tab = await scene.open(t, html);
      await tab.page.locator(selector).scrollIntoViewIfNeeded();
      await tab.comment(selector, "Please fix this");
      return { tab, ...(await scene.send(tab)) };
    },
  };
  before(async () => {
    scene.world = await startWorld();
    scene.agent = await scene.world.agent();
    scene.browser = await scene.world.browser(browserOptions);
  });
  after(() => scene.world.close());
  return scene;
}

/** A result's changes as `{ property: [from, to] }`. */
export const changesOf = ({ changes }) =>
  Object.fromEntries(changes.map(({ property, from, to }) => [property, [from, to]]));

export const table = (names, action = "Delete") =>
  `<table>${names.map((name) => `<tr><td>${name}<td>Member<td><button>${action}</button>`).join("")}</table>`;

export const buttonOf = (name) => `tr:has-text("${name}") button`;
