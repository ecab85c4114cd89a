import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

/** Gives a world an X display. Returns a function that runs `xdotool` on it. */
export async function startDisplay(world) {
  const options = { stdio: ["ignore", "pipe", "ignore"] };
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"], options);
  world.defer(() => server.kill());
  world.env.DISPLAY = `:${String(await once(server.stdout, "data")).trim()}`;
  return (...args) => execFileSync("xdotool", args, { env: world.env, encoding: "utf8" });
}
