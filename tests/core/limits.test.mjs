// What is past a limit, or another user's, is kept out.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { startWorld } from "../support/index.mjs";
import { draft, frame, newId, picture, startExtension, submission } from "./extension.mjs";
import { comments, startScene } from "./scene.mjs";

/** A small PNG whose header claims these sides. */
function claiming(width, height) {
  const bytes = Buffer.from(picture().base64, "base64");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return { id: newId(), base64: bytes.toString("base64") };
}

test("far past each limit, the refusal is clear, within 256 MB of memory", async (t) => {
  const world = await startWorld(t);
  const through = ["prlimit", `--data=${256 << 20}`];
  const extension = await startExtension(world, { through });
  const [mark] = draft("").marks;
  const points = Array.from({ length: 200_000 }, (_, x) => ({ x, y: 1 }));
  const heavy = { id: newId(), base64: Buffer.alloc(40 << 20).toString("base64") };
  for (const [sent, message] of [
    [submission("x".repeat(50 << 20)), /characters.*limit is 20000/],
    [submission(draft("", { marks: Array(20_000).fill(mark) })), /marks.*limit is 1000/],
    [
      submission(draft("", { marks: [{ ...mark, type: "freehand", position: { points } }] })),
      /limit is 10000/,
    ],
    [submission("", { pictures: [heavy] }), /24 MB/],
    [submission("", { pictures: [claiming(60_000, 60_000)] }), /pixels/],
  ]) {
    const refusal = { code: "tooLarge", message };
    await assert.rejects(extension.call("submit", { submission: sent }), refusal);
  }
  const nested = JSON.stringify({
    type: "call",
    id: 99,
    call: { method: "submit", submission: submission("") },
  }).replace('"rect":', `"anchor":${"[".repeat(5e6)}${"]".repeat(5e6)},$&`);
  extension.host.stdin.write(frame(Buffer.from(nested)));
  await extension.hears((message) => /recursion limit/.test(JSON.stringify(message)));

  await extension.submit("Still here");
  assert.deepEqual(comments(await (await world.agent()).call("read_annotations")), ["Still here"]);
});

async function startWithPicture(t) {
  const scene = await startScene(t);
  const shot = picture();
  await scene.extension.submit("Private", { screenshot: shot.id, pictures: [shot] });
  return { ...scene, shot };
}

test("the store, the pictures and the sockets are in private folders", async (t) => {
  const { world } = await startWithPicture(t);
  for (const folder of [".", "store", "store/pictures", "run"]) {
    assert.equal(statSync(join(world.home, folder)).mode & 0o777, 0o700, folder);
  }
});

const asRoot = { skip: process.getuid() !== 0 && "only root can act as another user" };

test("another user can open neither the store, a picture nor a socket", asRoot, async (t) => {
  const { world, shot } = await startWithPicture(t);
  chmodSync(world.dir, 0o755);
  const socket = readdirSync(join(world.home, "run")).find((name) => name.endsWith(".sock"));
  const script = `const [folder, socket, ...files] = process.argv.slice(1);
    process.setgid(process.env.ID * 1), process.setuid(process.env.ID * 1);
    const tell = (error) => console.log(error?.code ?? "open");
    for (const file of [folder, ...files]) try { fs.openSync(file), tell() } catch (error) { tell(error) }
    net.connect(socket, () => (tell(), process.exit())).on("error", tell);`;
  const paths = [`run/${socket}`, "store/notes.sqlite", `store/pictures/${shot.id}.png`];
  const outcomesFor = (ID) => {
    const args = ["-e", script, world.dir, ...paths.map((path) => join(world.home, path))];
    return String(spawnSync(process.execPath, args, { env: { ID } }).stdout).match(/\w+/g);
  };
  assert.deepEqual(outcomesFor("0"), ["open", "open", "open", "open"]);
  assert.deepEqual(outcomesFor("65534"), ["open", "EACCES", "EACCES", "EACCES"]);
});
