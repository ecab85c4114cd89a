import assert from "node:assert/strict";
import { test } from "node:test";
import { readPng, until } from "../support/index.mjs";
import { startMachine } from "./machine.mjs";
import { startFirefox } from "./marionette.mjs";

const [CONTROL, ENTER] = ["\uE009", "\uE007"];
const BUTTON = [150, 120];
const PAGE = `<!doctype html>
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-a'">
  <style nonce="a">#buy { position: fixed; left: 100px; top: 100px; width: 200px; height: 60px; background: #00c800 }</style>
  <button id="buy">Buy</button>`;

async function openInFirefox(t) {
  const machine = await startMachine(t);
  await machine.must(["install"]);
  const origin = await machine.serve({ "/": PAGE, "/other": PAGE });
  const [agent, firefox] = [await machine.agent(), await startFirefox(machine)];
  await firefox.go(origin);
  await until(() => machine.must(["doctor"]));
  await firefox.press();
  const covered = `return document.elementFromPoint(${BUTTON}).matches("annotation-overlay")`;
  await until(() => firefox.run(covered));
  await until(() => firefox.inPanel("return 'ready' in document.body.dataset"));
  await until(() => agent.call("set_annotation_mode", { enabled: true }));
  return { agent, firefox, origin };
}

test("in Firefox, a note goes to the agent, and its fix and answer come back", async (t) => {
  const { agent, firefox } = await openInFirefox(t);
  await firefox.drag(BUTTON);
  await until(() => firefox.inPanel("return document.activeElement.matches('textarea')"));
  await firefox.keys(..."Too wide", ENTER);
  await until(() => firefox.inPanel("return !document.querySelector('textarea')"));
  await firefox.keys("2");
  await firefox.drag([90, 90], [200, 130], [310, 170]);
  await firefox.keys(CONTROL + ENTER);

  const { annotations, screenshotPath } = await agent.call("watch_annotations");
  assert.deepEqual(
    annotations.map(({ type, selector, comment }) => [type, selector, comment || ""]),
    [
      ["select", "#buy", "Too wide"],
      ["circle", "#buy", ""],
    ],
  );
  assert.ok(readPng(screenshotPath).count("#e94560") > 100);
  assert.equal(readPng((await agent.call("capture_page")).path).count("#e94560"), 0);

  const annotationId = annotations[0].id;
  await firefox.run("document.querySelector('#buy').style.width = '120px'");
  const { found, changes } = await agent.call("verify", { annotationId });
  assert.ok(found && JSON.stringify(changes).includes("120px"), JSON.stringify(changes));
  const narrow = await agent.call("capture_page", { width: 375 });
  assert.equal(readPng(narrow.path).width, 375);
  assert.ok(readPng(narrow.path).count("#00c800") > 5000);

  await firefox.inBrowser("gBrowser.selectedTab = gBrowser.addTrustedTab('about:blank')");
  await until(() => firefox.run("return document.hidden"));
  await firefox.run(`const { style } = document.querySelector("#buy");
    Object.assign(style, { transition: "width 60s", width: "90px" })`);
  const hidden = await agent.call("verify", { annotationId });
  assert.match(JSON.stringify(hidden.changes), /"to":"90px"/);
  assert.match(hidden.caveats.join(), /taken when the person is back/);
  await firefox.inBrowser("gBrowser.removeCurrentTab()");
  await agent.call("resolve", { annotationId, summary: "Narrower now" });
  await until(() => firefox.inOverlay("return !!root.querySelector('[aria-label*=resolved]')"));
});

test("in Firefox, a reload ends the grant, unless the optional permission is on", async (t) => {
  const { agent, firefox, origin } = await openInFirefox(t);
  await firefox.run("history.pushState(null, '', '/route')");
  await agent.call("capture_page");

  await firefox.go(origin);
  await assert.rejects(agent.call("capture_page"), /has not been opened to the overlay/);

  await firefox.inBrowser(`
    const { ExtensionPermissions } =
      ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs");
    const granted = { permissions: ["<all_urls>"], origins: ["<all_urls>"] };
    return ExtensionPermissions.add(extension.id, granted, extension);`);
  await firefox.go(`${origin}/other`);
  assert.equal((await agent.call("capture_page")).tabUrl, `${origin}/other`);
});
