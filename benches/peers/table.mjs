const figure = (value) =>
  (value >= 100 ? Math.round(value) : Number(value.toPrecision(2))).toLocaleString("en");
const ms = (value) => `${figure(value)} ms`;
const bytes = (value) => `${value.toLocaleString("en")} bytes`;
const kilobytes = (value) => `${Math.round(value / 1000)} KB`;
const yesNo = (value) => (value ? "yes" : "no");

const resident = ({ all, own }) => `${figure(all)} MB (${figure(own)} private)`;
const highest = ({ peak }) => `${figure(peak)} MB`;

function megabytes(processes, show = resident) {
  const [server, host] = processes.map(show);
  return host ? `server ${server}, host ${host}` : server;
}

function note({ note: { bytes: size, matches, source } }) {
  return `${bytes(size)}; selector matches ${matches}; ${source ? "with" : "no"} source line`;
}

/** Each row: its name, how to show a product's figure, and the target. */
const ROWS = [
  ["server start to `initialize` reply", (one) => ms(one.startMs), "10 ms"],
  ["idle memory, connected", (one) => megabytes(one.idleMegabytes), "7 MB each"],
  [
    "idle memory, after the runs with the browser",
    (one) => megabytes(one.usedMegabytes),
    "7 MB each",
  ],
  ["most memory during those runs", (one) => megabytes(one.usedMegabytes, highest), ""],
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
  ["read 10 notes", (one) => ms(one.reads[10].pageMs), "0.5 ms"],
  ...[1000, 10_000, 100_000].map((size) => [
    `one result, with ${figure(size)} open`,
    (one) => one.reads[size] && ms(one.reads[size].pageMs),
    "5 ms",
  ]),
  ...[1000, 10_000].flatMap((size) => [
    [`all of ${figure(size)} open`, (one) => ms(one.reads[size].allMs), "half the peer's"],
    [`the first read of those ${figure(size)}`, (one) => ms(one.reads[size].firstMs), ""],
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
