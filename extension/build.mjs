// Bundles the extension. Usage: node build.mjs [DIR]
import { cpSync, rmSync } from "node:fs";

const out = process.argv[2] ?? "dist";
rmSync(out, { recursive: true, force: true });
cpSync("static", `${out}/chromium`, { recursive: true });
