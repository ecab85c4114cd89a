// Runs inside a network namespace that has only loopback. It offers the model's Unix socket on
// port 8001, and hosts the terminals.

import { execFileSync, spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [tmuxSocket, model] = process.argv.slice(2);
execFileSync("ip", ["link", "set", "lo", "up"], { env: { PATH: "/usr/bin:/usr/sbin:/sbin" } });
const forward = (client) => pipeline(client, connect(model), client, () => {});
createServer({ noDelay: true }, forward).listen(8001, "127.0.0.1");
spawn("tmux", ["-S", tmuxSocket, "-f", "/dev/null", "-D"]).on("exit", () => process.exit());
