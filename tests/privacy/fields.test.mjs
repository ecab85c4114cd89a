// No picture shows what a secret field holds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { around, pageOf, useFixture } from "../overlay/fixture.mjs";
import { EXTENSION_ID, readPng } from "../support/index.mjs";

/** Secrets are written in the first colour, and other values in the second. */
const [SECRET, PLAIN] = ["#ff00ff", "#0000ff"];
const field = (attributes, color = SECRET) =>
  `<input ${attributes} value='4242 4242' style='font:900 28px sans-serif;width:150px;color:${color}'>`;
const CARD = field("autocomplete=cc-number");

const fixture = useFixture();

function assertBlanked(path, what) {
  const picture = readPng(path);
  assert.equal(picture.count(SECRET, undefined, 90), 0, `a secret shows in ${what}`);
  assert.ok(picture.count(PLAIN, undefined, 40) > 100, `an ordinary field is hidden in ${what}`);
}

test("secret fields are blank in every picture, in shadow roots and frames too", async () => {
  const provider = await fixture.world.serve({ "/": CARD });
  const tab = await fixture.annotate(
    `<form style="padding:20px;width:700px">${CARD} ${field("autocomplete=one-time-code")}
      ${field("id=revealed type=password")} ${field("name=city", PLAIN)}
      <div id="closed"></div>
      <label>Card expiry <select style="font:900 28px sans-serif;color:${SECRET}"><option>12/29</select></label>
      <iframe srcdoc="${CARD}" height="70"></iframe>
      <iframe title="Secure card number input frame" src="${provider}" height="70"></iframe></form>
    <div style="height:900px"></div>${CARD}
    <script>document.querySelector("#closed").attachShadow({ mode: "closed" }).innerHTML = "${CARD}"</script>`,
  );
  await tab.page.locator("#revealed").evaluate((input) => (input.type = "text"));
  assert.ok(readPng(await tab.page.screenshot()).count(SECRET) > 3000, "the page shows them");
  await tab.page.keyboard.press("2");
  await tab.drag(...around(await tab.rectOf("form")));
  const [note] = await fixture.submit(tab);
  for (const name of ["cropPath", "picturePath", "screenshotPath"]) assertBlanked(note[name], name);

  for (const query of [{}, { selector: "form" }, { fullPage: true }]) {
    const { path } = await fixture.agent.call("capture_page", query);
    assertBlanked(path, JSON.stringify(query));
  }
  await tab.page.locator("form").evaluate((form) => (form.style.outline = "2px solid green"));
  const proof = await fixture.agent.call("verify", { annotationId: note.id });
  for (const name of ["beforePath", "afterPath"]) assertBlanked(proof[name], name);
});

test("an empty field, and a dialog that hides a filled one, are left as they are", async () => {
  const tab = await fixture.annotate(
    `<input type="password" style="background:#00ff00"><p style="text-align:center">${CARD}</p>
    <dialog style="margin-top:70px;width:400px;height:200px;background:#fff"></dialog>
    <style>::backdrop { background: none }</style>`,
  );
  await tab.page.locator("dialog").evaluate((dialog) => dialog.showModal());
  const picture = readPng((await fixture.agent.call("capture_page")).path);
  assert.ok(picture.count("#00ff00") > 1000);
  assert.equal(picture.count(SECRET, undefined, 90), 0);
  assert.equal(picture.count("#808080", await tab.rectOf("p input"), 0), 0);
});

test("with the optional permission, a frame of another origin is asked for its fields", async () => {
  const { page: settings } = await fixture.browser.open("chrome://extensions");
  await settings.evaluate(
    (id) => chrome.developerPrivate.addHostPermission(id, "<all_urls>"),
    EXTENSION_ID,
  );
  const status = await fixture.browser.status();
  await status.getByRole("switch", { checked: false }).click();
  await status.getByRole("switch", { checked: true }).waitFor();

  const other = await fixture.world.serve({ "/": pageOf(CARD + field("name=city", PLAIN)) });
  await fixture.annotate(
    `<iframe src="${other.replace("127.0.0.1", "shop.test")}" width="600"></iframe>`,
  );
  assertBlanked((await fixture.agent.call("capture_page")).path, "the frame");
});
