// Tools, commands and the overlay, in milliseconds, with many notes on one site.

import { newId, startExtension } from "../../tests/core/extension.mjs";
import { startDevServer } from "../../tests/core/scene.mjs";
import { BINARY, SHOP, until } from "../../tests/support/index.mjs";
import { connect, medianOf, time } from "../peers/measure.mjs";
import { pinTime } from "./pins.mjs";

const NOTES_A_PAGE = 50;
const RUNS = 3;

/** Copies one real note until there are `size`.  */
async function fill(world, url, size) {
  const browser = await world.browser();
  const tab = await browser.annotate(url);
  await tab.comment("#buy", "Make it green");
  await tab.submit();
  const extension = await startExtension(world, { answer: () => ({ ok: { build: "" } }) });
  const real = await until(async () => (await extension.call("site", { url })).notes[0]);
  await browser.close();
  const copies = (count) =>
    Array.from({ length: count }, (_, at) => ({ ...real, id: newId(), number: at + 2 }));
  for (let stored = 1; stored < size; stored += NOTES_A_PAGE) {
    const notes = copies(Math.min(NOTES_A_PAGE, size - stored));
    await extension.submit(notes, { url: `${url}page/${stored}`, screenshot: real.screenshot });
    extension.heard.length = 0;
  }
  return { extension, copies, real };
}

export async function timeStore(world, size) {
  const project = world.project("shop", { "index.html": SHOP });
  const { url } = await startDevServer(world, project, { page: SHOP });
  const { extension, copies, real } = await fill(world, url, size);
  const server = await connect(world, BINARY, ["server"], project);
  const rows = {};
  const row = async (name, work, runs = RUNS) =>
    (rows[name] = await medianOf(runs, (run) => time(() => work(run))));
  const tool = (name, input = () => ({})) =>
    row(`\`${name}\``, (run) => server.call(name, input(run)));
  const command = (name, args = () => [], runs = RUNS) =>
    row(
      `command \`${name}\``,
      async (run) => {
        const { code, stderr } = await world.run([...name.split(" "), ...args(run)], {
          cwd: world.dir,
        });
        if (code !== 0) throw new Error(`${name} failed: ${stderr}`);
      },
      runs,
    );

  const own = copies(RUNS);
  const about = (more) => (run) => ({ annotationId: own[run].id, ...more });
  await row("the host stores a note", (run) => extension.submit(own[run], { url }));
  await tool("read_annotations");
  await tool("list_sessions");
  await tool("get_session", () => ({ sessionId: real.sessionId }));
  await tool("acknowledge", about());
  await tool("reply", about({ message: "Which green?" }));
  await row("the host stores an answer", (run) =>
    extension.act(own[run], "answer", { text: "Any" }),
  );
  await tool("watch_annotations", () => ({ timeoutSeconds: 0 }));
  await tool("resolve", about());
  await tool("dismiss", about({ reason: "No" }));
  await tool("clear_annotations");
  await command("list");
  await command("show", (run) => [own[run].id]);
  await command("status");
  await command("watch --timeout 0");
  await command("reply", (run) => [own[run].id, "Done"]);
  await row("command `doctor`", () => world.run(["doctor"]));
  await command("delete", (run) => [own[run].id]);
  await command("events --domain other.test");
  for (const file of ["notes.json", "notes.md", "notes.html"])
    await command(`export ${file}`, () => ["--all"], 1);
  await command("import notes.json", () => [], 1);
  await Promise.all([server.close(), extension.close()]);

  const browser = await world.browser();
  const page = `${url}page/${Math.max(1, size - NOTES_A_PAGE + 1)}`;
  rows["the button to the first frame with pins"] = await medianOf(5, () => pinTime(browser, page));
  const tab = await (await browser.close().then(world.browser)).open(page);
  await row("the button to the page's pins", () => tab.press().then(() => tab.find(".pin")), 1);
  await tab.ready();
  const list = (await tab.panel()).getByRole("dialog", { name: "Notes" });
  await row("the list of notes", () => tab.page.keyboard.press("l").then(() => list.waitFor()), 1);
  return rows;
}
