// Marks one labelled element as a person would.

/** A dev server compiles a route when it is first asked for it. */
const COMPILE_MS = 120_000;
const RENDER_MS = 30_000;

export async function mark(browser, url, { name, route, steps = [], find, at }) {
  const tab = await browser.open("about:blank");
  const { page } = tab;
  try {
    const shown = (selector) => page.locator(selector).filter({ visible: true }).first();
    const load = async () => {
      await page.goto(new URL(route, url).href, { timeout: COMPILE_MS });
      await shown(steps[0] ?? find).waitFor({ timeout: RENDER_MS });
    };
    // A page stays blank if the server bundled its dependencies anew while it loaded.
    await load().catch(load);
    await page.waitForLoadState("networkidle", { timeout: COMPILE_MS });
    for (const step of steps) {
      await (await shown(step).elementHandle({ timeout: RENDER_MS })).waitForElementState("stable");
      // A button may cover the part of it that the step names.
      await shown(step).click({ force: true });
    }
    const element = shown(find);
    await element.evaluate((it) => it.scrollIntoView({ block: "center", behavior: "instant" }));
    await tab.press();
    await tab.ready();
    // This waits for the element to stop moving.
    await (await element.elementHandle()).waitForElementState("stable");
    await page.mouse.click(...(await element.evaluate(pointIn, at)));
    await tab.typing();
    await page.keyboard.insertText(name);
    await page.keyboard.press("Enter");
    await tab.gone("iframe[src*='frame.html']");
    await tab.submit();
  } finally {
    await page.close();
  }
}

/** At the given fractions of its box, else on its own words, else at its centre. */
function pointIn(element, at) {
  const words = [...element.childNodes].find((node) => node.nodeType === 3 && node.data.trim());
  const range = document.createRange();
  if (words) range.selectNodeContents(words);
  const ofWords = !at && words && [...range.getClientRects()].find(({ width }) => width > 0);
  const { x, y, width, height } = ofWords || element.getBoundingClientRect();
  const [across, down] = at ?? [0.5, 0.5];
  return [x + width * across, y + height * down];
}
