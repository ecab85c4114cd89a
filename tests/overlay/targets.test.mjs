import assert from "node:assert/strict";
import { test } from "node:test";
import { EXTENSION_ID } from "../support/browser.mjs";
import { centerOf, pageOf, useFixture } from "./fixture.mjs";

const fixture = useFixture();
const AT = "position:absolute;left:100px;top:100px;width:200px;height:60px;margin:0";
const MIDDLE = { x: 200, y: 130 };
const FULL = "position:fixed;inset:0";

for (const [name, html, expected] of [
  [
    "an element in an open shadow root",
    `<x-a><template shadowrootmode="open"><p id="it" style="${AT}">Hi</p></template></x-a>`,
    "x-a >>> #it",
  ],
  [
    "an element in a closed root inside another",
    `<x-a><template shadowrootmode="closed"><x-b><template shadowrootmode="closed"><p id="it" style="${AT}">Hi</p></template></x-b></template></x-a>`,
    "x-a >>> x-b >>> #it",
  ],
  [
    "a slotted element",
    `<x-a><template shadowrootmode="closed"><div style="background:tan;${AT}"><slot></slot></div></template><div id="it" style="height:60px"></div></x-a>`,
    "#it",
  ],
  [
    "a shape in an SVG",
    `<svg style="${AT}"><circle id="it" cx="100" cy="30" r="20"/></svg>`,
    "#it",
  ],
  [
    "an icon as a whole",
    `<svg id="it" style="position:absolute;left:188px;top:118px" width="24" height="24"><path d="M0 0h24v24H0z"/></svg>`,
    "#it",
  ],
  ["a canvas", `<canvas id="it" style="${AT}"></canvas>`, "#it"],
  ["a disabled control", `<button id="it" disabled style="${AT}">Pay</button>`, "#it"],
  [
    "an element that lets the pointer through",
    `<p style="${AT}">Under</p><div><p id="it" style="${AT};background:tan;pointer-events:none">Tip</p></div>`,
    "#it",
  ],
  [
    "an element under a transparent cover",
    `<p id="it" style="${AT}">Hi</p><div style="${FULL}"><a href="/" style="${AT}"></a></div>`,
    "#it",
  ],
  [
    "an element under a faded-out menu and confetti",
    `<p id="it" style="${AT}">Hi</p><ul style="${AT};opacity:0;pointer-events:none;background:tan"><li>Item</li></ul><canvas style="${AT};pointer-events:none"></canvas>`,
    "#it",
  ],
  [
    "an invisible checkbox",
    `<label style="${AT}">Done</label><input id="it" type="checkbox" style="${AT};opacity:0">`,
    "#it",
  ],
]) {
  test(`${name} can be picked`, async () => {
    const tab = await fixture.annotate(html);
    await tab.note(MIDDLE);
    const [{ selector }] = await fixture.submit(tab);
    assert.equal(selector, expected);
  });
}

test("an element in nested, scaled frames is picked, quoted, and followed as they scroll", async () => {
  const tab = await fixture.annotate({
    "/": pageOf(
      `<iframe id="outer" src="/outer" width="900" height="700" style="scale:.75;border:6px solid"></iframe>`,
    ),
    "/outer": pageOf(
      `<iframe id="inner" src="/inner" width="600" height="400" style="padding:10px"></iframe>`,
    ),
    "/inner": pageOf(
      `<div style="height:100px"></div><button id="it">Story</button><p style="margin-bottom:900px"><span>Some words</span></p>`,
    ),
  });
  const frame = tab.page.frameLocator("#outer").frameLocator("#inner");
  const middle = async () => centerOf(await tab.rectOf(frame.locator("#it")));
  await tab.note(await middle());
  await tab.page.keyboard.press("6");
  const { x, y, w, h } = await tab.rectOf(frame.locator("span"));
  await tab.drag({ x: x + w, y: y + h / 2 }, { x, y: y + h / 2 });
  await tab.say("Backwards");
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.wheel(0, 60);
  await frame
    .locator("html")
    .evaluate((html) => new Promise((done) => setInterval(() => html.scrollTop && done())));
  await tab.follows(".select", middle);
  const notes = await fixture.submit(tab);
  assert.equal(notes[0].selector, "#outer >>> #inner >>> #it");
  assert.equal(notes[1].selectedText, "Some words");
});

test("a cross-origin frame is picked as an element, and gets no click", async () => {
  const other = await fixture.world.serve({
    "/": `<body onclick="document.title = 'clicked'" style="height:99px">`,
  });
  const tab = await fixture.annotate(`<iframe id="it" src="${other}" style="${AT}"></iframe>`);
  await tab.note(MIDDLE);
  const [{ selector }] = await fixture.submit(tab);
  assert.equal(selector, "#it");
  assert.equal(await tab.page.frame({ url: `${other}/` }).title(), "");
});

test("right-to-left text is quoted, and the toolbar keeps its order", async () => {
  const tab = await fixture.annotate({
    "/": `<!doctype html><html dir="rtl"><p style="margin:80px;font-size:24px">שלום <span>עולם יפה</span> מאוד</p>`,
  });
  const { x, y, w, h } = await tab.rectOf("span");
  await tab.page.keyboard.press("6");
  await tab.drag({ x: x + w - 1, y: y + h / 2 }, { x: x + 1, y: y + h / 2 });
  await tab.say("x");
  await tab.follows(".textsel", async () => centerOf({ x, y, w, h }));
  assert.ok((await tab.find("button", /^Arrow/)).x < (await tab.find("button", /^Box/)).x);
  const [{ selectedText }] = await fixture.submit(tab);
  assert.equal(selectedText, "עולם יפה");
});

test("with the optional permission, a cross-origin frame is picked from inside", async () => {
  const { browser } = fixture;
  const { page: settings } = await browser.open("chrome://extensions");
  await settings.evaluate(
    (id) => chrome.developerPrivate.addHostPermission(id, "<all_urls>"),
    EXTENSION_ID,
  );
  const status = await browser.status();
  await status.getByRole("switch", { checked: false }).click();
  await status.getByRole("switch", { checked: true }).waitFor();

  const other = await fixture.world.serve({
    "/": pageOf(`<button id="pay">Pay</button><p>Terms</p>`),
  });
  const tab = await fixture.annotate(
    `<iframe></iframe><iframe id="it" src="${other.replace("127.0.0.1", "shop.test")}" height="300" style="border:0;margin-bottom:2000px"></iframe>`,
  );
  const frame = tab.page.frameLocator("#it");
  const middle = async () => centerOf(await tab.rectOf(frame.locator("#pay")));
  const { x, y } = await middle();
  await tab.page.mouse.move(x, y);
  await tab.find(".feedback", /^button/);
  await tab.note({ x, y });
  await tab.page.evaluate(() => scrollTo(0, 30));
  await tab.follows(".select", middle);
  await tab.note(frame.locator("p"));
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ selector, elementText }) => [selector, elementText]),
    [
      ["#it >>> #pay", "Pay"],
      ["#it >>> p", "Terms"],
    ],
  );
});
