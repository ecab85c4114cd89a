// Marks one labelled element as a person would.

/** A dev server compiles a route when it is first asked for it. */
const COMPILE_MS = 120_000;
const RENDER_MS = 30_000;
const NEAR_PX = 40;
const GRIP = { x: 10, y: 22 };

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
    const point = await element.evaluate(pointIn, at);
    await uncover(tab, point);
    await page.mouse.click(...point);
    await tab.typing();
    await page.keyboard.insertText(name);
    await page.keyboard.press("Enter");
    await tab.gone("iframe[src*='frame.html']");
    await tab.submit();
  } finally {
    await page.close();
  }
}

/** Drags the toolbar by its grip to the other half of the window, if it is near the point. */
async function uncover(tab, [, top]) {
  const { x, y, h } = await tab.find("[role=toolbar]");
  if (top < y - NEAR_PX || top > y + h + NEAR_PX) return;
  const { mouse } = tab.page;
  const middle = await tab.page.evaluate(() => innerHeight / 2);
  await mouse.move(x + GRIP.x, y + GRIP.y);
  await mouse.down();
  await mouse.move(x + GRIP.x, y > middle ? middle / 2 : middle * 1.5, { steps: 4 });
  await mouse.up();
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
