import { spawn } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../tests/support/index.mjs";

const VITE = `
  import react from "@vitejs/plugin-react";
  import { createServer } from "vite";
  const server = { host: "127.0.0.1", port: 5173, strictPort: true, fs: { strict: false } };
  await (await createServer({ plugins: [react()], cacheDir: ".cache", server })).listen();`;

/** The three-card React page on Vite's dev server, in a project of its own. */
export async function startApp(world) {
  const root = world.project("shop", { ".gitignore": ".cache\nnode_modules\n" });
  cpSync(join(import.meta.dirname, "app"), root, { recursive: true });
  symlinkSync(join(import.meta.dirname, "node_modules"), join(root, "node_modules"));
  const vite = spawn(process.execPath, ["--input-type=module", "-e", VITE], {
    cwd: root,
    stdio: "ignore",
  });
  world.defer(() => vite.kill());
  const url = "http://localhost:5173/";
  await until(async () => (await fetch(url)).ok);
  return { root, url };
}
