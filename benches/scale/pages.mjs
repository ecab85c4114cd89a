// Overlay actions as the main thread's milliseconds for each, and browser tools as the agent waits.
// Beside each is its longest task, for which the page is frozen.

import { setTimeout as pause } from "node:timers/promises";
import { around, centerOf, pageOf, withGestures } from "../../tests/overlay/fixture.mjs";
import { medianOf, time } from "../peers/measure.mjs";

/** Long enough for an action's late work, and for the browser's quota of pictures. */
const REST_MS = 1100;

const QUIET_MS = 50;

const ELEMENTS_A_CARD = 10;
const card = (_, n) =>
  `<article class="card"><header><img alt=""><h3><a href="/item/${n}">Item ${n}</a></h3></header>
   <p>Sold <b>${n % 97}</b> times</p><footer><span>$${n % 500}</span><button>Add</button></footer></article>`;
const STYLE = `<style>main { display: grid; grid: auto / repeat(5, 1fr); gap: 16px }
  .card { padding: 12px; border-radius: 8px; background: linear-gradient(#eef, #fff) }</style>`;

/** The main thread's time so far. */
export async function busyMs({ cdp }) {
  const { metrics } = await cdp.send("Performance.getMetrics");
  return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
}

/** The CPU time of each task that the page's main thread runs during `work`. */
async function tasksDuring({ cdp }, work) {
  const events = [];
  const collect = ({ value }) => events.push(...value);
  cdp.on("Tracing.dataCollected", collect);
  const includedCategories = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
  await cdp.send("Tracing.start", { traceConfig: { includedCategories } });
  // The trace has every process. This mark tells which thread is the page's.
  await cdp.send("Runtime.evaluate", { expression: `performance.mark("page")` });
  await work();
  const complete = new Promise((resolve) => cdp.once("Tracing.tracingComplete", resolve));
  await cdp.send("Tracing.end");
  await complete;
  cdp.off("Tracing.dataCollected", collect);
  const page = events.find(({ name }) => name === "page");
  return events
    .filter(({ name, pid, tid }) => name === "RunTask" && pid === page.pid && tid === page.tid)
    .map(({ tdur = 0 }) => tdur / 1000);
}

const longestOf = (tasks) => tasks.reduce((a, b) => Math.max(a, b));

export async function timePage(world, elements, args = []) {
  const cards = Array.from({ length: elements / ELEMENTS_A_CARD }, card).join("");
  const origin = await world.serve({ "/": pageOf(`<main>${cards}</main>`, STYLE) });
  const agent = await world.agent();
  const tab = withGestures(await (await world.browser({ args })).open(origin));
  const { keyboard, mouse } = tab.page;
  const [button, third, title] = await Promise.all(
    ["button", ".card:nth-child(3)", ".card:nth-child(4) a"].map(tab.rectOf),
  );
  await tab.cdp.send("Performance.enable", { timeDomain: "threadTicks" });
  const rows = {};
  /** Work that is done in slices can outlast any fixed pause. */
  async function untilQuiet() {
    const before = await busyMs(tab);
    await pause(REST_MS);
    if ((await busyMs(tab)) - before > QUIET_MS) await untilQuiet();
  }
  async function action(name, work) {
    await pause(REST_MS);
    const tasks = await tasksDuring(tab, async () => {
      await work();
      await untilQuiet();
    });
    rows[name] = [tasks.reduce((sum, ms) => sum + ms), longestOf(tasks)];
  }
  async function call(name, work, runs = 3) {
    let waited;
    const tasks = await tasksDuring(tab, async () => {
      waited = await medianOf(runs, () => pause(REST_MS).then(() => time(work)));
    });
    rows[name] = [waited, longestOf(tasks)];
  }

  await action("open", tab.press);
  await action("first hover", () => mouse.move(centerOf(button).x, centerOf(button).y));
  await action("select", () => tab.clickOn(centerOf(button)));
  await action("type 10 letters", () => keyboard.type("Make green", { delay: 60 }));
  await action("all like it (1,000 at most)", async () =>
    (await tab.panel()).getByRole("button", { name: /like it/ }).click(),
  );
  await (await tab.panel()).locator("textarea").focus();
  await action("type 3 letters on all of them", () => keyboard.type("ish", { delay: 200 }));
  await keyboard.press("Escape");
  await action("undo", () => keyboard.press("Control+z"));
  await keyboard.press("2");
  await action("box", () => tab.drag(...around(third)));
  const [from, to] = around(third, -20);
  await keyboard.press("1");
  await action("arrow", () => tab.drag(from, to));
  await keyboard.press("4");
  await action("freehand", () => tab.drag(from, { x: to.x, y: from.y }, to));
  await keyboard.press("3");
  await action("label", () => tab.clickOn(centerOf(third)));
  await keyboard.press("Escape");
  await keyboard.press("6");
  const level = centerOf(title).y;
  await action("quote", () =>
    tab.drag({ x: title.x + 1, y: level }, { x: title.x + title.w, y: level }),
  );
  await keyboard.press("Escape");
  await action("freeze", () => keyboard.press("f"));
  await keyboard.press("f");
  await action("browse", () => keyboard.press("b"));
  await keyboard.press("Alt+b");

  const watch = agent.call("watch_annotations");
  await call("Submit to the agent", () => Promise.all([keyboard.press("Control+Enter"), watch]), 1);
  const annotationId = (await watch).annotations[0].id;
  await call("`capture_page`", () => agent.call("capture_page"));
  await call("command `capture`", () => world.run(["capture", "--selector", ".card"]));
  await call("command `verify`", () => world.run(["verify", annotationId]));
  await call("`verify`", () => agent.call("verify", { annotationId }));
  await tab.page.evaluate(() => scrollTo(0, 2000));
  await call("`verify`, scrolled away", () => agent.call("verify", { annotationId }));
  await call("`set_annotation_mode`", () => agent.call("set_annotation_mode", { enabled: true }));
  return rows;
}
