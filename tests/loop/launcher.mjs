import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostOf } from "../support/index.mjs";

/** Changes the script by which the browser starts the host. Gives what puts it back. */
export function changeLauncher(world, change) {
  const path = join(world.home, "bin/host");
  const original = readFileSync(path, "utf8");
  writeFileSync(path, change(original));
  return () => writeFileSync(path, original);
}

/** Kills the host and keeps it from starting. Gives what lets it start again. */
export async function stopHost(world) {
  const host = await hostOf(world);
  const restore = changeLauncher(world, () => "#!/bin/sh\nexit 1\n");
  process.kill(host, "SIGKILL");
  return restore;
}
