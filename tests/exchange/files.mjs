import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** An exported file with a resolved note and a pending one. */
export const sample = () => JSON.parse(readFileSync(join(import.meta.dirname, "sample.json")));

/** Runs a command that must succeed, and gives its output. */
export async function output(world, args, options) {
  const { code, stdout, stderr } = await world.run(args, options);
  assert.equal(code, 0, stderr);
  return stdout;
}

export const exported = async (world, ...args) =>
  JSON.parse(await output(world, ["export", ...args]));

/** Imports `file` through stdin, and gives the counts. */
export async function imported(world, file, ...args) {
  const input = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file);
  const result = JSON.parse(await output(world, ["import", "-", "--json", ...args], { input }));
  return [result.added, result.updated, result.unchanged];
}
