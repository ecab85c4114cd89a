// Small files that would take far more memory than their size.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { draft, newId, submission } from "../core/extension.mjs";
import { readPng, startWorld } from "../support/index.mjs";
import { imported } from "./files.mjs";

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A transparent square of 16-bit RGBA, with any further chunks. */
function blankPng(side, { interlaced = 0, chunks = [] } = {}) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 16, 6, 0, 0, interlaced]);
  for (const offset of [0, 4]) header.writeUInt32BE(side, offset);
  const rows = deflateSync(Buffer.alloc(side * (side * 8 + 1 + interlaced)), { level: 1 });
  const all = [chunk("IHDR", header), ...chunks, chunk("IDAT", rows), chunk("IEND", Buffer.of())];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...all]);
}

/** What an agent gets for a note with this picture, and the server's peak memory in MB. */
async function read(t, png) {
  const world = await startWorld(t);
  const picture = { id: newId(), base64: png.toString("base64") };
  await imported(world, submission("Like this", { screenshot: picture.id, pictures: [picture] }));
  const agent = await world.agent();
  const { content } = await agent.result("read_annotations");
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${agent.pid}/status`, "utf8"))[1] / 1024;
  assert.ok(peak < 100, `${peak} MB`);
  return content;
}

test("a note of millions of values is refused, within 500 MB", async (t) => {
  const world = await startWorld(t);
  const through = ["sh", "-c", `ulimit -v 500000; exec "$0" "$@"`];
  const file = join(world.dir, "notes.json");
  const note = draft("Here");
  Object.assign(note.marks[0], { type: "freehand", position: { points: "POINTS" } });
  for (const item of ['{"x":1,"y":1}', "0", '{"":[]}']) {
    const points = `[${`${item},`.repeat(42e6 / (item.length + 1))}${item}]`;
    writeFileSync(file, JSON.stringify(submission(note)).replace('"POINTS"', points));
    const { code, stderr } = await world.run(["import", file], { through });
    assert.match(stderr, /over the limit of 1000000 JSON values/);
    assert.equal(code, 1);
  }
  const commas = Array.from({ length: 60 }, () => `"${",".repeat(19_000)}`);
  const thread = commas.map((text, at) => ({ role: "agent", kind: "reply", text, at }));
  assert.deepEqual(await imported(world, submission(draft("Text", { thread }))), [1, 0, 0]);
});

test("the largest PNG is previewed without decoding it whole", async (t) => {
  const image = (await read(t, blankPng(8000))).find(({ type }) => type === "image");
  assert.equal(readPng(Buffer.from(image.data, "base64")).width, 1072);
});

test("a PNG's colour profile is not unpacked", async (t) => {
  const profile = Buffer.concat([Buffer.from("a\0\0"), deflateSync(Buffer.alloc(300e6))]);
  const content = await read(t, blankPng(1500, { chunks: [chunk("iCCP", profile)] }));
  assert.ok(content.some(({ type }) => type === "image"));
});

test("a large picture that can only be decoded whole has no preview, and says so", async (t) => {
  const content = await read(t, blankPng(4000, { interlaced: 1 }));
  assert.match(content.at(-1).text, /too large for a preview/);
});
