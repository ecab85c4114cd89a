// Agentation as a black box: its toolbar, its documented HTTP API and its MCP tools.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../tests/support/index.mjs";
import {
  BUTTON,
  COMMENT,
  connect,
  measureServer,
  medianOf,
  peakMegabytes,
  time,
} from "./measure.mjs";
import { MOST_READ_WHOLE } from "./reads.mjs";

const ENDPOINT = "http://localhost:4747";
const PROGRAM = join(import.meta.dirname, "node_modules/.bin/agentation-mcp");

const api = async (method, path, body) => {
  const headers = { "content-type": "application/json" };
  return (await fetch(ENDPOINT + path, { method, headers, body: JSON.stringify(body) })).json();
};

export async function measureAgentation(world, app) {
  const start = (cwd = app.root) => connect(world, process.execPath, [PROGRAM, "server"], cwd);
  const rows = await measureServer(start);
  const server = await start();
  const browser = await world.browser({ profile: "peer" });
  const { page } = await browser.open(`${app.url}?agentation=${ENDPOINT}`);
  await page
    .getByRole("button", { name: /feedback/i })
    .first()
    .click();

  let real;
  const submit = async (input) => {
    const { x, y } = await page.locator(BUTTON).boundingBox();
    await page.mouse.click(x + 10, y + 10);
    await sleep(500);
    await page.keyboard.insertText(COMMENT);
    const watch = server.call("agentation_watch_annotations", input);
    await sleep(600);
    const ms = await time(() => Promise.all([page.keyboard.press("Enter"), watch]));
    const [note] = (await server.call("agentation_get_all_pending")).annotations;
    const matches = await page.locator(note.elementPath).count();
    rows.note = { bytes: JSON.stringify(note).length, matches, source: note.sourceFile };
    [real] = (await api("GET", "/pending")).annotations;
    await server.call("agentation_resolve", { annotationId: note.id });
    await sleep(1000);
    return ms;
  };
  rows.submitDefaultMs = await medianOf(3, () => submit({}));
  rows.submitMs = await medianOf(6, () => submit({ batchWindowSeconds: 1 }));
  rows.peakMegabytes = [peakMegabytes(server.pid)];

  const { id: _id, ...copy } = real;
  const path = `/sessions/${real.sessionId}/annotations`;
  await page.evaluate(
    ([url, body]) =>
      fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body }).then(
        () => {},
      ),
    [ENDPOINT + path, JSON.stringify(copy)],
  );
  const pending = (one) => one.call("agentation_get_all_pending");
  let stored = (await pending(server)).count;
  rows.pageCanSend = stored > 0;
  const other = await start(world.project("blog"));
  rows.othersNotesSeen = (await until(() => pending(other))).count;
  await Promise.all([other.close(), browser.close()]);

  async function fill(size) {
    if (size > MOST_READ_WHOLE) return undefined;
    for (; stored < size; stored++) await api("POST", path, copy);
    return { read: () => pending(server), pid: server.pid };
  }
  return { rows, fill };
}
