const figure = (value) =>
  (value >= 100 ? Math.round(value) : Number(value.toPrecision(2))).toLocaleString("en");
const ms = (value) => `${figure(value)} ms`;
const bytes = (value) => `${value.toLocaleString("en")} bytes`;
const kilobytes = (value) => `${Math.round(value / 1000)} KB`;
const yesNo = (value) => (value ? "yes" : "no");

function megabytes(processes) {
  const [server, host] = processes.map((peak) => `${figure(peak)} MB`);
  return host ? `server ${server}, host ${host}` : server;
}

function note({ note: { bytes: size, matches, source } }) {
  return `${bytes(size)}; selector matches ${matches}; ${source ? "with" : "no"} source line`;
}

/** Each row: its name, how to show a product's figure, and the target. */
const ROWS = [
  ["server start to `initialize` reply", (one) => ms(one.startMs), "10 ms"],
  [
    "peak memory, in the runs with the browser",
    (one) => megabytes(one.peakMegabytes),
    "15 MB each",
  ],
  [
    "peak memory, reading 10,000 notes",
    (one) => megabytes(one.reads[10_000].peakMegabytes),
    "15 MB",
  ],
  [
    "Submit to a waiting agent",
    (one) =>
      one.submitDefaultMs
        ? `${ms(one.submitDefaultMs)} by default, ${ms(one.submitMs)} at its shortest window; no picture`
        : `${ms(one.submitMs)}, with pictures`,
    "95 ms",
  ],
  ["`set_annotation_mode`", (one) => one.modeMs && ms(one.modeMs), "20 ms"],
  ["`capture_page`", (one) => one.captureMs && ms(one.captureMs), "100 ms"],
  ["agent's reply to the pin", (one) => one.replyMs && ms(one.replyMs), "20 ms"],
  ...[1000, 100_000].map((size) => [
    `one result of unread notes, with ${figure(size)} open`,
    (one) => one.reads[size]?.resultMs && ms(one.reads[size].resultMs),
    "5 ms",
  ]),
  [
    "one result that was read before, with 100,000 open",
    (one) => one.reads[100_000] && ms(one.reads[100_000].repeatMs),
    "5 ms",
  ],
  ...[10, 1000, 10_000].map((size) => [
    `the first read of all of ${figure(size)} notes`,
    (one) => ms(one.reads[size].allMs),
    "",
  ]),
  ["text for one selected button", note, "300 bytes"],
  ["tool definitions", (one) => `${bytes(one.toolBytes)} for ${one.tools}`, "6,000 bytes"],
  [
    "script on a page that is not being annotated",
    (one) =>
      one.reactGrabBytes
        ? `${kilobytes(one.scriptBytes)} (React Grab: ${kilobytes(one.reactGrabBytes)})`
        : bytes(one.scriptBytes),
    "0",
  ],
  ["a page's script can send feedback", (one) => yesNo(one.pageCanSend), "no"],
  ["another project's agent sees the notes", (one) => yesNo(one.othersNotesSeen), "no"],
];

export function table(ours, peer) {
  const lines = ROWS.map(([name, show, target]) => [
    name,
    show(ours),
    (peer && show(peer)) ?? "–",
    target,
  ]);
  const head = [["", "annotation-overlay", "Agentation", "target"], Array(4).fill("---")];
  return [...head, ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
