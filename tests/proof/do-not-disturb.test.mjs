// A check never spoils the person's work, and waits for what is not shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useScene } from "./scene.mjs";

const scene = useScene();
const PAGE = `<h1>Profile</h1><form><input id="name"> <input id="agree" type="checkbox"></form>
  <dialog>Are you sure?</dialog><div style="height: 3000px"></div><button>Save</button>`;

const WORK = {
  async "the person is marking"(tab) {
    await tab.press();
    await tab.ready();
    await tab.pick("h1");
  },
  "a dialog or menu is open": (tab) =>
    tab.page.evaluate(() => document.querySelector("dialog").show()),
  async "a form has been edited"(tab) {
    await tab.page.locator("#name").pressSequentially("Ada");
    await tab.page.click("h1");
  },
};

for (const [reason, begin] of Object.entries(WORK)) {
  test(`it neither reloads nor scrolls while ${reason}, and says so`, async (t) => {
    const { tab, verify } = await scene.noteOn(t, PAGE, "button");
    await tab.page.evaluate(() => scrollTo(0, 0));
    await begin(tab);
    await tab.page.evaluate(() => {
      globalThis.scrolls = 0;
      addEventListener("scroll", () => (globalThis.scrolls += scrollY));
    });
    const result = await verify({ reload: true });
    assert.equal(result.found, true);
    assert.match(result.caveats[0], new RegExp(`not reloaded, because ${reason}`));
    assert.match(result.caveats[1], new RegExp(`not scrolled to because ${reason}`));
    assert.equal(await tab.page.evaluate(() => globalThis.scrolls), 0);
  });
}

test("the page stays clickable while it is photographed under the person's pointer", async (t) => {
  const { tab, verify } = await scene.noteOn(t, PAGE, "h1");
  await WORK["a form has been edited"](tab);
  await tab.page.evaluate(() => {
    globalThis.seen = new Set();
    (function look() {
      globalThis.seen.add(getComputedStyle(document.body).pointerEvents);
      requestAnimationFrame(look);
    })();
  });
  const result = await verify();
  assert.ok(result.afterPath);
  assert.match(result.caveats.join(), /pointer was on it/);
  assert.deepEqual(await tab.page.evaluate(() => [...globalThis.seen]), ["auto"]);
});

test("a form that only the page has filled in does not prevent a reload", async (t) => {
  const filled = `${PAGE}<script>document.querySelector("#name").value = "Ada"</script>`;
  const { tab, verify } = await scene.noteOn(t, filled, "h1");
  await tab.page.evaluate(() => (globalThis.isOld = true));
  assert.equal((await verify({ reload: true })).caveats, undefined);
  assert.equal(await tab.page.evaluate(() => globalThis.isOld), undefined);
});

/** The dialog is in the page only while it is open, and the page has a button like its own. */
const settings = (inside) => `<button id="open">Settings</button> <button>Delete</button>
  <input id="secret" value="hunter2"><script>
  document.querySelector("#open").onclick = () => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.innerHTML = '<h2>Your account and its data</h2><p>This cannot be undone.</p>${inside}';
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
  };</script>`;

async function noteInDialog(t) {
  const tab = await scene.open(t, settings("<button>Delete</button>"));
  await tab.click("button", /browse/i);
  await tab.page.click("#secret");
  await tab.page.click("#open");
  await tab.click("button", /select/i);
  await tab.comment("dialog button", "Say what it deletes");
  const note = await scene.send(tab);
  await tab.page.evaluate(() => document.querySelector("dialog").close());
  return { tab, ...note };
}

test("an element of a closed dialog is not shown, and is checked when it is back", async (t) => {
  const { tab, id, verify } = await noteInDialog(t);
  tab.fix(settings("<button>Delete account</button>"));
  const result = await verify({ reload: true });
  assert.deepEqual([result.found, result.verdict], [false, "notShown"]);
  assert.match(result.steps.at(-1), /Settings/);
  assert.doesNotMatch(result.steps.join(), /hunter2/);

  await scene.agent.call("resolve", { annotationId: id });
  await tab.page.click("#open");
  await tab.click("button.pin");
  await (await tab.panel()).getByText("Delete account").first().waitFor();
});

test("an element missing from its open dialog is gone", async (t) => {
  const { tab, verify } = await noteInDialog(t);
  tab.fix(settings(""));
  await verify({ reload: true });
  await tab.page.click("#open");
  assert.equal((await verify()).verdict, "gone");
});
