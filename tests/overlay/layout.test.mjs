import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng, until } from "../support/index.mjs";
import { appOf } from "./apps/index.mjs";
import { around, centerOf, pageOf, RED, useFixture } from "./fixture.mjs";

const fixture = useFixture();
const middleOf = (tab, selector) => async () => centerOf(await tab.rectOf(selector));
const rows = (count) =>
  Array.from({ length: count }, (_, at) => `<p id="row-${at}">Row ${at}</p>`).join("");

test("marks follow rows in a scrolling box, and hide when they leave it", async () => {
  const tab = await fixture.annotate(
    `<div id="list" style="margin-top:200px;width:300px;height:240px;overflow:auto">${rows(40)}</div>`,
  );
  const { page } = tab;
  await tab.note("#row-3");
  await page.keyboard.press("2");
  await tab.drag(...around(await tab.rectOf("#row-4"), 2));
  await page.mouse.move(100, 350);
  await page.mouse.wheel(0, 80);
  await until(() => page.evaluate(() => list.scrollTop === 80));
  await tab.follows(".select", middleOf(tab, "#row-3"));
  await tab.follows(".circle", middleOf(tab, "#row-4"));
  await page.mouse.wheel(0, 200);
  await tab.gone(".pin");
  await page.mouse.wheel(0, -280);
  await tab.count(".pin", 2);
});

for (const [name, style] of Object.entries({
  "in the flow": "",
  sticky: "position:sticky;top:10px",
  fixed: "position:fixed;right:80px;top:200px",
  transformed: "transform:translate(30vw, 40px) rotate(10deg) scale(1.5)",
})) {
  test(`a mark follows an element that is ${name} through scroll and resize`, async () => {
    const tab = await fixture.annotate(
      `<div style="height:3000px;padding-top:260px"><p id="it" style="width:120px;margin:auto;${style}">Target</p></div>`,
    );
    await tab.note("#it");
    await tab.page.mouse.wheel(0, style.includes("sticky") ? 600 : 120);
    await until(() => tab.page.evaluate(() => scrollY >= 120));
    await tab.follows(".select", middleOf(tab, "#it"));
    await tab.page.setViewportSize({ width: 900, height: 700 });
    await tab.follows(".select", middleOf(tab, "#it"));
  });
}

test("a mark on empty space has no element, and scrolls with the page", async () => {
  const tab = await fixture.annotate(`<h1 style="margin-bottom:3000px">Title</h1><p>End</p>`);
  await tab.drag({ x: 300, y: 300 }, { x: 500, y: 400 });
  await tab.say("Put a chart here");
  await tab.page.evaluate(() => scrollTo(0, 100));
  await tab.follows(".circle", () => ({ x: 400, y: 250 }));
  const [{ selector, position }] = await fixture.submit(tab);
  assert.deepEqual([selector, position], [undefined, { x: 300, y: 300, w: 200, h: 100 }]);
});

const TEAL = "#008080";
const SWATCH = `<div id="it" style="margin:1000px 0 2000px 100px;width:120px;height:60px;background:${TEAL}"></div>`;
const emulate = (metrics) => (tab) =>
  tab.cdp.send("Emulation.setDeviceMetricsOverride", {
    width: 0,
    height: 0,
    mobile: false,
    ...metrics,
  });

async function zoom(factor) {
  const worker = await fixture.browser.worker();
  await worker.evaluate(async (to) => {
    const [{ id }] = await chrome.tabs.query({ active: true });
    await chrome.tabs.setZoomSettings(id, { scope: "per-tab" });
    await chrome.tabs.setZoom(id, to);
  }, factor);
}

for (const [name, prepare] of Object.entries({
  "a pixel ratio of 1": () => {},
  "a pixel ratio of 2": emulate({ deviceScaleFactor: 2 }),
  "a pixel ratio of 3": emulate({ deviceScaleFactor: 3, width: 700, height: 600 }),
  "an emulated phone": emulate({ deviceScaleFactor: 3, width: 390, height: 700, mobile: true }),
  "a browser zoom of 150%": async (tab) => (
    await zoom(1.5),
    until(() => tab.page.evaluate(() => devicePixelRatio === 1.5))
  ),
  "a CSS zoom on the root": (tab) => tab.page.addStyleTag({ content: "html{zoom:1.25}" }),
})) {
  test(`the crop hits its element at ${name}, also after scrolling away`, async () => {
    const tab = await fixture.visit(`<meta name="viewport" content="width=device-width">${SWATCH}`);
    await prepare(tab);
    const { x, y, width, height } = await tab.page.evaluate(() => {
      it.scrollIntoView({ block: "center" });
      return it.getBoundingClientRect().toJSON();
    });
    await tab.open();
    await tab.note(centerOf({ x, y, w: width, h: height }));
    await tab.follows(".select", () => centerOf({ x, y, w: width, h: height }));
    await fixture.cropped(tab);
    await tab.page.evaluate(() => scrollTo(0, 0));
    const [{ cropPath }] = await fixture.submit(tab);

    const crop = readPng(cropPath);
    const scale = crop.width / (width + 32);
    const inner = { x: 16 * scale, y: 16 * scale, w: width * scale, h: height * scale };
    assert.ok(crop.count(TEAL, inner) > 0.96 * inner.w * inner.h, "the element fills the middle");
    assert.ok(crop.count(TEAL) < 1.04 * inner.w * inner.h, "and no more");
    assert.equal(crop.count(RED), 0, "the mark is not in it");
  });
}

test("it works under a strict policy with Trusted Types, and breaks none of it", async () => {
  const policy =
    "default-src 'none'; frame-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
  const tab = await fixture.visit((_request, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "content-security-policy": policy })
      .end(`<h1>Title</h1>`),
  );
  const complaints = [];
  tab.page.on(
    "console",
    (message) => /policy|trusted/i.test(message.text()) && complaints.push(message.text()),
  );
  await tab.open();
  await tab.note("h1", "Still works");
  const [{ comment }] = await fixture.submit(tab);
  assert.deepEqual([comment, complaints], ["Still works", []]);
});

test("resets, a root font size of 62.5% and a transformed root leave the overlay as it is", async () => {
  const look = async (tab) => [
    await tab.all(".toolbar, .toolbar button"),
    (await tab.all(".layer"))[0].w,
  ];
  const plain = await fixture.annotate(`<h1>Title</h1>`);
  await plain.find(".project", /./);
  const expected = await look(plain);
  const tab = await fixture.annotate(`<h1>Title</h1><style>
    * , ::before, ::after { all: unset !important; display: block !important; line-height: 3 !important; letter-spacing: 4px !important }
    head, style, :not(:defined) { display: none !important; opacity: 0 !important }
    html:root { font-size: 62.5% !important; transform: translateX(30px) !important; --surface: red }
    ::backdrop { background: red !important }</style>`);
  await tab.find(".project", /./);
  assert.deepEqual(await look(tab), expected);
  await tab.note("h1");
  assert.equal((await fixture.submit(tab))[0].tagName, "h1");
});

test("a page hydrates without complaint while it is being marked", async () => {
  const html = `<!doctype html><html lang="en"><head><title>Shop</title></head><body><button id="buy">Buy</button><button id="wish">Wish</button><script src="/app.js"></script></body></html>`;
  const tab = await fixture.annotate(await appOf("hydrated", html));
  await tab.note("#buy");
  await tab.page.evaluate(() => void window.hydrate());
  await until(() => tab.page.evaluate(() => window.hydrated));
  await tab.note("#wish");
  assert.deepEqual(await tab.page.evaluate(() => window.problems), []);
  assert.deepEqual(
    (await fixture.submit(tab)).map(({ selector }) => selector),
    ["#buy", "#wish"],
  );
});

for (const part of ["body", "documentElement"]) {
  test(`marks find their elements again when the ${part} is replaced`, async () => {
    const body = `<h1>Title</h1><button id="buy">Buy</button>`;
    const tab = await fixture.annotate(body);
    await tab.note("#buy");
    await tab.page.evaluate(
      ([name, html]) =>
        document[name].replaceWith(new DOMParser().parseFromString(html, "text/html")[name]),
      [part, pageOf(`<p>A new banner</p>${body}`)],
    );
    await tab.follows(".select", middleOf(tab, "#buy"));
    await tab.ready();
    await tab.note("h1");
    assert.equal((await fixture.submit(tab)).length, 2);
  });
}

for (const [kind, there] of Object.entries({
  history: "/settings",
  hash: "/#/settings",
  "a plain fragment": "/#billing",
  query: "/?tab=2",
})) {
  test(`with routing by ${kind}, each route keeps its own notes`, async () => {
    const tab = await fixture.annotate(
      `<h1 id="title">Title</h1><p>Text</p><section id="billing" hidden></section>
      <script>navigation.oncurrententrychange = () => {
        const isHome = !location.search && /^(#title)?$/.test(location.hash) && location.pathname == "/";
        title.textContent = isHome ? "Title" : "Billing";
        document.querySelector("p").textContent = isHome ? "Text" : "Your card";
      }</script>`,
    );
    const { page } = tab;
    await tab.note("h1", "Home");
    await page.evaluate((url) => history.pushState(null, "", url), there);
    await tab.gone(".pin");
    await tab.note("p", "There");
    await page.goBack();
    await page.evaluate(() => (location.hash = "title"));
    await tab.follows(".select", middleOf(tab, "h1"));
    await tab.count(".pin", 1);
    const notes = await fixture.submit(tab);
    assert.deepEqual(
      notes.map(({ comment, number, url }) => [comment, number, url]),
      [
        ["Home", 1, new URL("/", page.url()).href],
        ["There", 2, new URL(there, page.url()).href],
      ],
    );
  });
}
