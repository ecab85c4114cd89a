// The processes of one scratch machine, as Linux shows them.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "./until.mjs";

/** A process can end, or a file close, between being listed and being read. */
function ifThere(read) {
  try {
    return read();
  } catch {
    return "";
  }
}

/** Waits for the native host that this world's browser started, and gives its process id. */
export function hostOf(world) {
  const command = `${join(world.home, "bin/annotation-overlay")}\0host\0`;
  const isHost = (pid) => ifThere(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")) === command;
  return until(() => Number(readdirSync("/proc").find(isHost)), "the native host");
}

/** The kind of each socket that a process has open: `unix`, `tcp`, `udp6` and so on. */
export function socketsOf(pid) {
  const inodes = readdirSync(`/proc/${pid}/fd`)
    .map((fd) => ifThere(() => readlinkSync(`/proc/${pid}/fd/${fd}`)))
    .flatMap((target) => target.match(/^socket:\[(\d+)]/)?.[1] ?? []);
  return ["unix", "tcp", "tcp6", "udp", "udp6"].flatMap((kind) => {
    const column = kind === "unix" ? 6 : 9;
    const rows = ifThere(() => readFileSync(`/proc/${pid}/net/${kind}`, "utf8")).split("\n");
    return rows.filter((row) => inodes.includes(row.trim().split(/\s+/)[column])).map(() => kind);
  });
}
