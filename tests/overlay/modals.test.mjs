import assert from "node:assert/strict";
import { test } from "node:test";
import { appOf } from "./apps/index.mjs";
import { useFixture } from "./fixture.mjs";

const fixture = useFixture();
const FORM = `<input aria-label="Name"> <button class="target">Save</button>`;

/** Uses the toolbar, the page outside and the keys, then comments on the target. */
async function markInside(tab, staysAfterwards = true) {
  const { page } = tab;
  await tab.click("button", /^Box/);
  await tab.drag({ x: 900, y: 40 }, { x: 1000, y: 90 });
  await tab.click("button", /^Undo/);
  await tab.click("button", /^Select/);
  await tab.pick(".target");
  await page.keyboard.type("Make it ");
  await page.keyboard.press("Escape");
  await tab.gone(".panel");
  await page.keyboard.press("Enter");
  await tab.say("blue");
  assert.ok(await page.locator(".target").isVisible(), "it is open until Submit");
  const [note, ...others] = await fixture.submit(tab);

  assert.deepEqual([note.comment, note.elementText, others], ["Make it blue", "Save", []]);
  assert.ok(note.classes.includes("target"));
  if (staysAfterwards) return assert.ok(await page.locator(".target").isVisible(), "still open");
  await page.mouse.move(900, 300, { steps: 3 });
  await page.locator(".target").waitFor({ state: "hidden" });
}

for (const [library, kinds] of Object.entries({
  radix: ["dialog", "menu", "popover", "tooltip"],
  mui: ["dialog", "menu"],
  headless: ["dialog", "menu", "popover"],
})) {
  let app;
  for (const kind of kinds) {
    test(`a ${library} ${kind} stays open while one comments in it`, async () => {
      const tab = await fixture.visit((app ??= await appOf(library)), `/?${kind}`);
      await tab.page.locator("#open")[kind === "tooltip" ? "hover" : "click"]();
      await tab.page.locator(".target").waitFor();
      await tab.open();
      // Radix's menu listens for the window's blur, and did so before the overlay came.
      const stays = kind !== "tooltip" && `${library} ${kind}` !== "radix menu";
      await markInside(tab, stays);
      if (!stays) return;
      await tab.page.keyboard.press("Escape");
      await tab.page.locator(".target").waitFor({ state: "hidden" });
    });
  }
}

test("a radix menu that is opened while browsing outlasts Submit", async () => {
  const tab = await fixture.annotate(await appOf("radix"), "/?menu");
  await tab.page.keyboard.press("b");
  await tab.page.click("#open");
  await tab.page.keyboard.press("Alt+b");
  await markInside(tab);
});

test("a menu that the page closes by itself is not brought back", async () => {
  const tab = await fixture.annotate(
    `<h1>Title</h1><p role="menu" style="position:absolute">Item</p>`,
  );
  // The overlay notices within a quarter of a second.
  await tab.page.$eval(
    "p",
    (menu) => (menu.remove(), new Promise((done) => setTimeout(done, 300))),
  );
  await tab.note("h1");
  assert.equal(await tab.page.locator("p").count(), 0);
});

const CLOSERS = {
  "is removed": "menu.remove()",
  "is hidden": "menu.hidden = true",
  "fades out": "menu.classList.add('closed')",
};
for (const [listener, how] of [
  [`menu.addEventListener("focusout", close)`, "is removed"],
  [
    `addEventListener("focus", ({ target }) => target.contains?.(document.querySelector("annotation-overlay")) && close(), true)`,
    "is removed",
  ],
  [`addEventListener("blur", close)`, "is removed"],
  [`addEventListener("blur", close, true)`, "fades out"],
  [`addEventListener("pointerdown", close, true)`, "is hidden"],
]) {
  test(`a menu that ${how} by ${listener.split(",")[0]}) can be marked`, async () => {
    const tab =
      await fixture.visit(`<style>.closed { opacity: 0; visibility: hidden; transition: .2s }</style>
      <div class="dropdown" style="position:absolute;background:tan">${FORM}</div>
      <script>const menu = document.querySelector(".dropdown"); let isOpen = true;
        const close = () => { isOpen = false; ${CLOSERS[how]} };
        menu.firstChild.focus(); ${listener}</script>`);
    await tab.open();
    assert.ok(await tab.page.evaluate("isOpen"), "opening the toolbar leaves it alone");
    await markInside(tab, !/blur|pointerdown/.test(listener));
  });
}

for (const [name, html] of Object.entries({
  "a modal dialog": `<button id="open" onclick="box.showModal()">Open</button>
    <dialog id="box" closedby="any" style="overflow:hidden;transform:scale(1.1)">${FORM}</dialog>`,
  "a popover": `<button id="open" popovertarget="box">Open</button><div id="box" popover>${FORM}</div>`,
  "a modal dialog in a shadow root": `<button id="open" onclick="box.shadowRoot.firstChild.showModal()">Open</button>
    <div id="box"><template shadowrootmode="open"><dialog><slot></slot></dialog></template>${FORM}</div>`,
})) {
  test(`${name} stays open while one comments in it`, async () => {
    const tab = await fixture.visit(html);
    await tab.page.click("#open");
    await tab.open();
    await markInside(tab);
  });

  test(`${name} can be opened while browsing, and then marked`, async () => {
    const tab = await fixture.annotate(html);
    await tab.click("button", /^Browse/);
    await tab.page.click("#open");
    await markInside(tab);
  });
}

test("the overlay goes on after the dialog that held it is closed or removed", async () => {
  const tab = await fixture.annotate(
    `<h1>Title</h1><p>Text</p><dialog id="one">One</dialog><dialog id="two">Two</dialog>`,
  );
  for (const [id, end, target] of [
    ["one", "close", "h1"],
    ["two", "remove", "p"],
  ]) {
    const dialog = await tab.page.locator(`#${id}`).elementHandle();
    await dialog.evaluate((element) => element.showModal());
    await tab.page.locator(`#${id} > annotation-overlay`).waitFor({ state: "attached" });
    await tab.note(`#${id}`);
    await dialog.evaluate((element, how) => element[how](), end);
    await tab.ready();
    await tab.note(target);
  }
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ tagName }) => tagName),
    ["dialog", "h1", "dialog", "p"],
  );
});
