// What both products are measured with.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export const COMMENT = "Make this green";
/** From the last piece of work until a process counts as idle. */
export const IDLE_MS = 5000;
export const BUTTON = ".card:nth-child(2) button";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of what `sample` gives over `runs`. */
export async function medianOf(runs, sample) {
  const values = [];
  for (let run = 0; run < runs; run++) values.push(await sample(run));
  return median(values);
}

/** The most that a process has had resident. */
export const peakMegabytes = (pid) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

/** A bare MCP client, so that the times are the server's and not a client library's. */
export async function connect(world, command, args, cwd) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env: world.env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const waiting = new Map();
  createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id)?.(message.result ?? { isError: true, content: [message.error] });
  });
  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) =>
      send({ id: waiting.set(waiting.size, resolve).size - 1, method, params }),
    );
  const close = () => child.kill() && exited;
  world.defer(close);

  const clientInfo = { name: "benchmark", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const startMs = performance.now() - started;
  send({ method: "notifications/initialized" });
  return {
    pid: child.pid,
    startMs,
    close,
    request,
    /** A tool's JSON, with its size and its number of pictures. */
    async call(name, input = {}) {
      const { isError, content } = await request("tools/call", { name, arguments: input });
      if (isError) throw new Error(JSON.stringify(content));
      const pictures = content.filter(({ type }) => type === "image").length;
      return { ...JSON.parse(content[0].text), bytes: content[0].text.length, pictures };
    },
  };
}

/** The rows that need only a server. */
export async function measureServer(start) {
  const startMs = await medianOf(9, async () => {
    const server = await start();
    await server.close();
    return server.startMs;
  });
  const server = await start();
  const { tools } = await server.request("tools/list", {});
  await server.close();
  return { startMs, toolBytes: JSON.stringify(tools).length, tools: tools.length };
}
