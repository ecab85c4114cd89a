import { until } from "./until.mjs";
import { startWorld } from "./world.mjs";

/** A plain page, for tests that are not about the page. */
export const SHOP = `<!doctype html><html lang="en"><title>Shop</title>
<style>
  body { margin: 40px; font: 16px sans-serif; background: #fff }
  button { display: block; margin: 24px 0; padding: 12px 24px; border: 0; background: #ddd }
</style>
<main>
  <h1 id="title">Corner shop</h1>
  <button id="buy">Buy now</button>
  <button id="save">Save for later</button>
  <p id="terms" style="margin-top: 1500px; width: 200px">Terms apply</p>
</main>`;

/** A world with that page served and the overlay open on it. `pages` may be changed later. */
export async function startShop(t, options) {
  const world = await startWorld(t);
  const pages = { "/": SHOP, "/about": SHOP };
  const url = `${await world.serve(pages)}/`;
  const browser = await world.browser(options);
  const tab = await browser.annotate(url);

  /** Every stored note, oldest first, as the command line lists them. */
  async function stored() {
    const { stdout } = await world.run(["list", "--all", "--json"]);
    return JSON.parse(stdout).annotations ?? [];
  }

  /** Submits a comment for each selector, and gives those notes once they are stored. */
  async function send(comments) {
    if ((await tab.all("[role=toolbar]")).length === 0) await tab.press();
    await tab.ready();
    for (const [selector, words] of Object.entries(comments)) await tab.comment(selector, words);
    await tab.submit();
    return until(async () => {
      const notes = await stored();
      const sent = Object.values(comments).map((words) => notes.find((n) => n.comment === words));
      return sent.every(Boolean) && sent;
    }, "the notes to be stored");
  }

  return { world, pages, url, browser, tab, stored, send };
}
