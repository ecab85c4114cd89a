// What counts as the person's work, and whose the scroll position is.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startWorkbench } from "./workbench.mjs";

let workbench;
before(async () => (workbench = await startWorkbench(join(import.meta.dirname, "page-api.js"))));
after(() => workbench.close());

async function show(t, html) {
  const page = await workbench.show(html);
  t.after(() => page.close());
  await page.evaluate(() => void globalThis.api.watchFormEdits());
  return page;
}

const pressing =
  (selector, ...keys) =>
  async (page) => {
    for (const key of keys) await page.press(selector, key);
    await page.click("h1");
  };
const FIXED = "position: fixed; top: 0; right: 0; width: 200px";
const [OPEN, EDITED, FRAME, NONE] = [/is open/, /edited/, /embedded frame/, /^none$/];

const SWITCH = `<button role="switch" aria-checked="false"
  onclick="this.ariaChecked = this.ariaChecked === 'false'">Dark</button>`;

const CASES = {
  "a hand-made modal": [OPEN, `<div class="Modal" style="${FIXED}">Sure?</div>`],
  "an open drawer": [OPEN, `<div class="drawer" style="${FIXED}"><input></div>`],
  "an open listbox": [OPEN, `<ul role="listbox" style="position: absolute"><li>Oslo</ul>`],
  "an expanded combobox": [OPEN, `<input role="combobox" aria-expanded="true">`],
  "a drawer beyond the edge": [
    NONE,
    `<div class="drawer" style="${FIXED}; translate: 100%">Cart</div>`,
  ],
  "a transparent modal": [NONE, `<div class="modal" style="${FIXED}; opacity: 0">Sure?</div>`],
  "a sidebar": [NONE, `<div class="side-menu" style="${FIXED}"><nav>Home</nav></div>`],
  "a list in the page": [NONE, `<ul role="listbox"><li>Oslo</ul>`],
  "a ticked box": [EDITED, `<input type="checkbox">`, pressing("input", "Space")],
  "a box ticked and unticked": [
    NONE,
    `<input type="checkbox">`,
    pressing("input", "Space", "Space"),
  ],
  "a changed list": [EDITED, `<select><option>A<option>B</select>`, pressing("select", "b")],
  "a moved slider": [EDITED, `<input type="range">`, pressing("input", "ArrowRight")],
  "an emptied field": [
    EDITED,
    `<input><script>document.querySelector("input").value = "A"</script>`,
    pressing("input", "End", "Backspace"),
  ],
  "a message that was sent": [
    NONE,
    `<input onkeyup="if (event.key === 'Enter') value = ''">`,
    pressing("input", "a", "Enter"),
  ],
  "a press in a canvas": [EDITED, `<canvas></canvas>`, (page) => page.click("canvas")],
  "an untouched canvas": [NONE, `<canvas></canvas>`, (page) => page.click("h1")],
  "a hand-made switch": [EDITED, SWITCH, pressing("button", "Space")],
  "a hand-made switch turned back": [NONE, SWITCH, pressing("button", "Space", "Space")],
  "an untouched frame of another origin": [NONE, `<iframe sandbox srcdoc="<input>"></iframe>`],
  "typing in a frame of another origin": [
    FRAME,
    `<iframe sandbox="allow-scripts" srcdoc="<input>"></iframe>`,
    async (page) => {
      await page.click("h1");
      await page.frameLocator("iframe").locator("input").click();
      await page.keyboard.type("4");
      await page.waitForFunction(() => document.activeElement.localName === "iframe");
      await page.click("h1");
    },
  ],
};

for (const [what, [reason, html, act]] of Object.entries(CASES)) {
  test(`${what} is ${reason === NONE ? "no " : ""}reason to leave the page alone`, async (t) => {
    const page = await show(t, `<h1>Shop</h1>${html}`);
    await act?.(page);
    assert.match(await page.evaluate(() => globalThis.api.whyNotDisturb(false) ?? "none"), reason);
  });
}

/** Where the page ends up after a check that scrolls to `top`, if at all, and is interrupted. */
async function placeAfter(t, top, interrupt) {
  const page = await show(t, `<div style="height: 5000px"></div>`);
  await page.evaluate(async (to) => {
    const { withScrollRestored, scrollPageTo } = globalThis.api;
    await new Promise((begun) => {
      globalThis.check = withScrollRestored(async () => {
        if (to) await scrollPageTo(0, to);
        await new Promise((finish) => begun((globalThis.finish = finish)));
      });
    });
  }, top);
  await interrupt(page);
  return page.evaluate(() => (globalThis.finish(), globalThis.check.then(() => scrollY)));
}

const shift = (page) => page.evaluate(() => scrollTo(0, 700));

test("a check that did not scroll puts nothing back", async (t) => {
  assert.equal(await placeAfter(t, 0, shift), 700);
});

test("a place that the person reached by a key or a press is theirs", async (t) => {
  for (const act of [(page) => page.keyboard.press("x"), (page) => page.mouse.down()])
    assert.equal(await placeAfter(t, 2000, (page) => act(page).then(() => shift(page))), 700);
});

test("neither a key that does not scroll nor a shift of layout keeps it from going back", async (t) => {
  assert.equal(await placeAfter(t, 2000, (page) => page.keyboard.press("x")), 0);
  assert.equal(await placeAfter(t, 2000, shift), 0);
});

test("checks at the same time end where the first began", async (t) => {
  const page = await show(t, `<div style="height: 5000px"></div>`);
  const end = await page.evaluate(async () => {
    const { withScrollRestored, scrollPageTo } = globalThis.api;
    await Promise.all([1000, 2000].map((top) => withScrollRestored(() => scrollPageTo(0, top))));
    return scrollY;
  });
  assert.equal(end, 0);
});
