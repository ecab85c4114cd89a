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

/** The native hosts that this world's browsers started, each with its parent. */
export function hostsOf(world) {
  const command = `${join(world.home, "bin/annotation-overlay")}\0host\0`;
  return readdirSync("/proc").flatMap((pid) => {
    const read = (name) => ifThere(() => readFileSync(`/proc/${pid}/${name}`, "utf8"));
    const parent = read("cmdline") === command && /PPid:\s*(\d+)/.exec(read("status"))?.[1];
    return parent ? { pid: Number(pid), parent: Number(parent) } : [];
  });
}

/** Waits for the only one, and gives its process id. */
export const hostOf = (world) => until(() => hostsOf(world)[0].pid, "the native host");

/** Waits until no process has this world's home, since one that is ending may still write there. */
export function untilDeserted(world) {
  const isOurs = (pid) =>
    ifThere(() => readFileSync(`/proc/${pid}/environ`, "utf8")).includes(`=${world.home}\0`);
  return until(() => !readdirSync("/proc").some(isOurs), "the processes to end");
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
