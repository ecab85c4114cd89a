import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { appOf } from "./apps/index.mjs";
import { around, centerOf, useFixture } from "./fixture.mjs";

const fixture = useFixture();
const ROW = `<div style="display:grid;gap:60px;width:120px;margin-left:400px">
  <p id="one"><b>One</b></p><h2 id="two">Two</h2><span id="three">Three</span></div>`;
const marksOf = (note) => [note, ...(note.marks ?? [])];
const selectorsOf = (note) => marksOf(note).map(({ selector }) => selector);
const styles = (tab, selector, name) =>
  tab.page.$$eval(selector, (all, key) => all.map((one) => getComputedStyle(one)[key]), name);
const shows = (tab, selector, name, value) =>
  until(
    async () => (await styles(tab, selector, name)).every((one) => one === value),
    `${name}: ${value} on ${selector}`,
  );

async function adjust(tab, selector) {
  await tab.pick(selector);
  const panel = await tab.panel();
  await panel.getByRole("button", { name: "Adjust" }).press("Enter");
  const field = (label) => panel.locator(".tweaks").getByLabel(label, { exact: true });
  return { panel, field };
}

async function shiftPick(tab, selector) {
  await tab.page.keyboard.down("Shift");
  await tab.pick(selector);
  await tab.page.keyboard.up("Shift");
}

test("a mark keeps its Adjust values when it is walked away and back, and when it is dragged", async () => {
  const tab = await fixture.annotate(ROW);
  const { panel, field } = await adjust(tab, "#three");
  await field("Text").fill("Drei");
  await field("Size").fill("30");
  await shows(tab, "#three", "fontSize", "30px");
  await panel.getByLabel("Comment", { exact: true }).last().press("ArrowUp");
  await shows(tab, "#one", "fontSize", "30px");
  await tab.page.keyboard.press("ArrowDown");
  await tab.page.getByText("Drei").waitFor();
  await shows(tab, "#three", "fontSize", "30px");
  await shows(tab, "#one", "fontSize", "16px");
  await tab.say("Larger");
  await tab.drag(centerOf(await tab.find(".pin")), centerOf(await tab.rectOf("#two")));
  await shows(tab, "#two", "fontSize", "30px");
  const [{ selector, tweaks }] = await fixture.submit(tab);
  assert.equal(selector, "#two");
  assert.deepEqual(tweaks, [
    { property: "text", from: "Two", to: "Drei" },
    { property: "font-size", from: "24px", to: "30px" },
  ]);
});

test("an invalid value is shown as such, and no part of it is sent", async () => {
  const tab = await fixture.annotate(ROW);
  const { panel, field } = await adjust(tab, "#three");
  for (const [label, text] of Object.entries({ Colour: "#ff000", Padding: "1.5rm" })) {
    await field(label).focus();
    await tab.page.keyboard.type(text);
    await tab.page.keyboard.press("Enter");
    await until(async () => (await field(label).getAttribute("aria-invalid")) === "true");
  }
  await panel.getByText("Not a colour. It stays #000000.").waitFor();
  await panel.getByText("Not a length. It stays 0px.").waitFor();
  await field("Size").fill("1.5rem");
  await shows(tab, "#three", "fontSize", "24px");
  const [{ tweaks }] = await fixture.submit(tab);
  assert.deepEqual(tweaks, [{ property: "font-size", from: "16px", to: "24px" }]);
});

test("Adjust changes all that are like it, whether set before or after choosing them", async () => {
  const items = Array.from({ length: 10 }, (_, at) => `<li><b class="tag">Tag ${at}</b></li>`);
  const tab = await fixture.annotate(`<ul>${items.join("")}</ul>`);
  const { panel, field } = await adjust(tab, ".tag >> nth=0");
  await field("Size").fill("20");
  await panel.getByRole("button", { name: "All 10 like it" }).press("Enter");
  await shows(tab, ".tag", "fontSize", "20px");
  await field("Text").fill("First");
  await field("Colour").fill("red");
  await shows(tab, ".tag", "color", "rgb(255, 0, 0)");
  const [note] = await fixture.submit(tab);
  assert.deepEqual(
    marksOf(note).map(({ tweaks }) => tweaks.map(({ property }) => property).join()),
    ["font-size,text,color", ...Array(9).fill("font-size,color")],
  );
  await shows(tab, ".tag", "fontSize", "16px");
});

test("Adjust shows and sends an SVG's fill and stroke", async () => {
  const tab =
    await fixture.annotate(`<svg width="200" height="100"><circle cx="50" cy="50" r="40" fill="#008000"/></svg>
    <svg id="icon" width="24" height="24" fill="none" stroke="currentColor"><path d="M0 12h24"/></svg>`);
  const { panel, field } = await adjust(tab, "circle");
  assert.equal(await field("Fill").inputValue(), "#008000");
  assert.deepEqual(await panel.locator(".tweak label").allTextContents(), [
    "Fill",
    "Stroke",
    "Line",
  ]);
  await field("Fill").fill("red");
  await shows(tab, "circle", "fill", "rgb(255, 0, 0)");
  await field("Fill").press("Enter");
  await tab.gone(".panel");
  await adjust(tab, "#icon");
  await field("Colour").fill("blue");
  await shows(tab, "path", "color", "rgb(0, 0, 255)");
  assert.deepEqual(
    (await fixture.submit(tab)).flatMap(({ tweaks }) => tweaks),
    [
      { property: "fill", from: "#008000", to: "#ff0000" },
      { property: "color", from: "#000000", to: "#0000ff" },
    ],
  );
});

test("a mark that is moved onto another of its note becomes one with it", async () => {
  const tab = await fixture.annotate(ROW);
  await tab.pick("#two");
  await shiftPick(tab, "#three");
  await tab.say("Both");
  await tab.drag(centerOf(await tab.find(".pin")), centerOf(await tab.rectOf("#three")));
  await tab.count(".marks .select", 1);
  await tab.page.keyboard.press("Control+z");
  await tab.count(".marks .select", 2);
  await tab.page.keyboard.press("Control+y");
  assert.deepEqual((await fixture.submit(tab)).map(selectorsOf), [["#three"]]);
});

test("Shift+click adds to the last note after an undo and after a reload", async () => {
  const tab = await fixture.annotate(ROW);
  await tab.note("#two", "These");
  await tab.page.keyboard.press("2");
  await tab.drag({ x: 100, y: 400 }, { x: 200, y: 450 });
  await tab.page.keyboard.press("Control+z");
  await tab.page.keyboard.press("5");
  await shiftPick(tab, "#three");
  await tab.say("");
  await until(async () => (await fixture.drafts(tab))[0].marks.length === 2);
  await tab.page.reload();
  await tab.ready();
  await tab.count(".marks .select", 2);
  await shiftPick(tab, "#one b");
  await tab.say("");
  assert.deepEqual((await fixture.submit(tab)).map(selectorsOf), [["#two", "#three", "b"]]);
});

test("Shift+click inside a card that a drag selected takes the card out", async () => {
  const cards = ["a", "b", "c"].map((id) => `<article id="${id}"><h3>Card ${id}</h3></article>`);
  const tab = await fixture.annotate(
    `<style>article{width:200px;margin-left:80px}</style>${cards.join("")}`,
  );
  await tab.drag(around(await tab.rectOf("#a"))[0], around(await tab.rectOf("#c"))[1]);
  await tab.typing();
  await tab.count(".marks .select", 3);
  await shiftPick(tab, "#b h3");
  await tab.say("These");
  assert.deepEqual((await fixture.submit(tab)).map(selectorsOf), [["#a", "#c"]]);
});

test("a click on a MUI text field marks its input, and on a button the button", async () => {
  const tab = await fixture.annotate(await appOf("mui"), "/?field");
  await tab.note("input");
  const { x, y } = await tab.rectOf("button");
  await tab.note({ x: x + 4, y: y + 8 });
  const notes = await fixture.submit(tab);
  assert.deepEqual(
    notes.map(({ tagName }) => tagName),
    ["input", "button"],
  );
});

const BACKDROP = `position:fixed;inset:0;background:#0006`;
for (const [name, html, open, close] of [
  [
    "a modal dialog",
    `<dialog id="box"><p id="in">Inside</p></dialog>`,
    "box.showModal()",
    "box.close()",
  ],
  [
    "a backdrop without a role",
    `<div id="box" hidden><div style="${BACKDROP}"></div><p id="in" style="position:fixed;top:300px;background:#fff">Inside</p></div>`,
    "box.hidden = false",
    "box.hidden = true",
  ],
]) {
  test(`a mark is hidden while it is behind ${name}`, async () => {
    const tab = await fixture.annotate(ROW + html);
    await tab.note("#two");
    await tab.page.evaluate(open);
    await tab.count(".pin, .ink", 0);
    await tab.note("#in");
    await tab.count(".pin", 1);
    await tab.find(".pin", /Note 2/);
    await tab.page.evaluate(close);
    await tab.find(".pin", /Note 1/);
  });
}

test("a double click with the text selection tool quotes the word", async () => {
  const tab = await fixture.annotate(
    `<p>Free delivery to<span>d</span>ay, or <i>collect yourself</i></p>`,
  );
  await tab.page.keyboard.press("6");
  const { x, y, h } = await tab.rectOf("i");
  await tab.page.mouse.dblclick(x + 10, y + h / 2);
  await tab.say("Typo");
  assert.deepEqual(
    (await fixture.submit(tab)).map(({ selectedText }) => selectedText),
    ["collect"],
  );
});

test("Escape takes back a stray click, but not a mark that was confirmed", async () => {
  const tab = await fixture.annotate(ROW);
  const { keyboard } = tab.page;
  await tab.note("#two", "");
  await keyboard.press("Enter");
  await tab.typing();
  await keyboard.press("Escape");
  await tab.gone(".panel");
  await tab.pick("#three");
  await keyboard.press("Escape");
  await tab.count(".pin", 1);
  assert.deepEqual((await fixture.submit(tab)).map(selectorsOf), [["#two"]]);
});

test("freezing holds a tooltip that only :hover::after creates", async () => {
  const tab = await fixture.annotate(
    `<style>b:hover::after{content:"Tip";position:absolute;background:tan}</style><b>Help</b>`,
  );
  const { page } = tab;
  const tip = () => page.$eval("b", (b) => getComputedStyle(b, "::after").content);
  await page.keyboard.press("b");
  await until(async () => (await page.hover("b"), (await tip()) === `"Tip"`));
  await page.keyboard.press("Alt+f");
  await page.mouse.move(700, 400, { steps: 3 });
  await until(async () => !(await page.$("b:hover")) && (await tip()) === `"Tip"`);
  await page.keyboard.press("Escape");
  await until(async () => (await tip()) === "none");
  assert.equal(await page.$eval("b", (b) => b.outerHTML), "<b>Help</b>");
});

test("a tooltip's script hears afterwards that the pointer has left", async () => {
  const tab =
    await fixture.visit(`<button onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true">Help</button>
    <p id="tip" hidden>Tip</p>`);
  await tab.page.hover("button");
  await tab.open();
  await tab.note("#tip");
  assert.equal((await fixture.submit(tab))[0].selector, "#tip");
  await tab.page.mouse.move(600, 300);
  await tab.page.locator("#tip").waitFor({ state: "hidden" });
});

test("an agent's Markdown is formatted, and a change row shows the word that changed", async () => {
  const words =
    "Orders that are placed before noon on a working day will be shiped on the same day by courier";
  const tab = await fixture.annotate(`<p>${words}</p>`);
  await tab.note("p", "Typo");
  await fixture.cropped(tab);
  const [{ id: annotationId }] = await fixture.submit(tab);
  await tab.page.$eval("p", (p) => (p.textContent = p.textContent.replace("shiped", "shipped")));
  await fixture.agent.call("verify", { annotationId });
  const summary = "**Fixed** in `a*b*c`:\n```html\n<p>**x**</p>\n```\n- 2 * 3 * 4 <b>stays</b>";
  await fixture.agent.call("resolve", { annotationId, summary });
  await tab.click(".pin", /resolved/);
  const panel = await tab.panel();
  const message = panel.locator(".message[data-role=agent]");
  assert.equal(await message.locator("pre").textContent(), "<p>**x**</p>");
  assert.deepEqual(await message.locator("strong, code, em, b").allTextContents(), [
    "Fixed",
    "a*b*c",
  ]);
  await message.getByText("• 2 * 3 * 4 <b>stays</b>").waitFor();
  const row = panel.locator("ins", { hasText: "shipped" });
  assert.equal(await row.textContent(), "…be shipped on…");
  assert.ok(await row.evaluate((ins) => ins.scrollWidth <= ins.clientWidth));
});
