// The secrets in addresses reach nobody, and the page that has them can still be worked on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { output } from "../exchange/files.mjs";
import { pageOf, useFixture, withGestures } from "../overlay/fixture.mjs";
import { usePageCode } from "../proof/workbench.mjs";
import { startWorld, storedIn, until } from "../support/index.mjs";
import { configure, startReceiver, table } from "../webhooks/receiver.mjs";

const CASES = JSON.parse(readFileSync(join(import.meta.dirname, "addresses.json")));
const SECRET = /s3cr3t/i;
const addressWith = (token) => `/reset?lang=en&token=${token}#access_token=${token}`;
const MASKED = addressWith("…");
const pageWith = (token, more = "") =>
  pageOf(
    `<meta charset="utf-8"><title>x</title><form action="/reset?token=${token}">
    <p><a id="link" href="/next?page=2&token=${token}" title="/t?sig=${token}">Open /go?token=${token} now</a>
    <p><a href="/other#id_token=${token}" aria-label="/l?jwt=${token}">Other</a> <img src="/i#token=${token}"></form>
    <script>document.title = location.href</script>${more}`,
  );
const serving = (more) => (request, response) => {
  const token = new URL(request.url, "http://page").searchParams.get("token");
  response
    .writeHead(200, { "content-type": "text/html; charset=utf-8" })
    .end(pageWith(token, more));
};

const fixture = useFixture();
const inPage = usePageCode();

/** All that the commands can give of a store. */
async function everythingIn(world) {
  const commands = [
    ["list", "--all", "--detail", "full", "--json"],
    ["events"],
    ["status", "--json"],
    ...["json", "markdown", "html"].map((format) => ["export", "--all", "--format", format]),
  ];
  const texts = [];
  for (const args of commands) texts.push(await output(world, args));
  return texts;
}

test("the extension masks the same cases as the program", async () => {
  const masked = await inPage(
    "",
    ({ maskSecrets }, all) => all.map(([one]) => maskSecrets(one)),
    CASES,
  );
  assert.deepEqual(
    masked,
    CASES.map((one) => one.at(-1)),
  );
});

test("a page's tokens are neither stored nor sent, and it is one page whatever they are", async (t) => {
  const world = await startWorld(t);
  const receiver = await startReceiver(world);
  configure(world, table(receiver));
  const [origin, agent, browser] = [
    await world.serve(serving()),
    await world.agent(),
    await world.browser(),
  ];
  const tab = withGestures(await browser.annotate(origin + addressWith("s3cr3t1")));
  await tab.page.evaluate(() => console.error(`Failed at ${location.href}`));
  await tab.note("#link", "Reword");
  await tab.page.keyboard.press("6");
  const { x, y, w, h } = await tab.rectOf("#link");
  await tab.drag({ x: x + 1, y: y + h / 2 }, { x: x + w, y: y + h / 2 });
  await tab.say("Quote");
  assert.doesNotMatch(JSON.stringify(await storedIn(browser, "drafts")), SECRET);
  await tab.submit();

  const watched = await agent.call("watch_annotations", { detail: "full" });
  const [note, quote] = watched.annotations;
  assert.equal(note.url, origin + MASKED);
  assert.equal(note.elementText, "Open /go?token=… now");
  assert.match(note.html, /href="\/next\?page=2&token=…"/);

  const results = [watched, await agent.call("list_sessions"), (await receiver.gets(1))[0].body];
  for (const { id } of [note, quote]) {
    results.push(await agent.call("verify", { annotationId: id }));
    assert.deepEqual(results.at(-1).changes ?? [], []);
    assert.equal(results.at(-1).found, true);
  }
  await tab.page.goto(origin + addressWith("s3cr3t2"));
  await tab.count("button.pin", 2);
  for (const url of [note.url, tab.page.url()]) {
    results.push(await agent.call("capture_page", { url }));
    assert.equal(results.at(-1).tabUrl, note.url);
  }
  await tab.page.locator("#link").evaluate((link) => (link.search = "?page=3&token=s3cr3t3"));
  await tab.page
    .locator("#link")
    .evaluate((link) => link.setAttribute("href", `/next${link.search}`));
  results.push(await agent.call("verify", { annotationId: note.id }));
  assert.equal(
    results.at(-1).changes.find(({ property }) => property === "href").to,
    "/next?page=3&token=…",
  );
  for (const result of [...results, ...(await everythingIn(world))])
    assert.doesNotMatch(JSON.stringify(result), SECRET);
});

test("the standalone script gives no token, also of a draft that an older one stored", async () => {
  const out = join(fixture.world.dir, "bundle");
  execFileSync(process.execPath, [join(import.meta.dirname, "../../extension/build.mjs"), out]);
  const tab = await fixture.visit(serving(), addressWith("s3cr3t1"));
  const start = async () => {
    await tab.page.addScriptTag({ path: join(out, "annotation-overlay.js") });
    await tab.page.evaluate(() => window["__annotationOverlay"].activate());
  };
  const serialize = () => tab.page.evaluate(() => window["__annotationOverlay"].serialize());
  await start();
  await tab.find("[role=toolbar]");
  await tab.page.keyboard.press("2");
  const { x, y, w, h } = await tab.rectOf("form");
  await tab.drag({ x: x - 5, y: y - 5 }, { x: x + w + 5, y: y + h + 5 });
  await until(async () => JSON.parse(await serialize()).notes.length);
  assert.doesNotMatch(await tab.page.evaluate(() => localStorage["annotation-overlay"]), SECRET);

  await tab.page.evaluate(() => {
    localStorage["annotation-overlay"] = localStorage["annotation-overlay"].replaceAll(
      "=…",
      "=s3cr3t1",
    );
  });
  await tab.page.reload();
  await start();
  const json = await serialize();
  assert.equal(JSON.parse(json).notes.length, 1);
  assert.doesNotMatch(json, SECRET);
});

test("a store of the first format gives none of the tokens that it holds", async (t) => {
  const world = await startWorld(t);
  const store = join(world.home, "store");
  cpSync(join(import.meta.dirname, "../stores/1/store"), store, { recursive: true });
  writeFileSync(join(world.home, "settings.toml"), "[retention]\nevent_days = 99999");
  const query = "'?lang=en&token=s3cr3t'";
  execFileSync("sqlite3", [
    join(store, "notes.sqlite"),
    `UPDATE sessions SET url = url || ${query}, title = url || ${query};
     UPDATE events SET url = url || ${query};
     UPDATE notes SET entry = json_set(entry, '$.note.url', (entry ->> '$.note.url') || ${query});
     UPDATE drafts SET draft = json_set(draft,
       '$.marks[0].element.anchor', '{"target":{"href":"/a#access_token=s3cr3t"}}',
       '$.steps', json_array('click a "/b?token=s3cr3t"'));`,
  ]);
  for (const text of await everythingIn(world)) {
    assert.doesNotMatch(text, SECRET);
    assert.match(text, /lang=en&(amp;)?token=…/);
  }
});
