// Bundles the extension and the standalone script. Usage: node build.mjs [DIR]
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const entryPoints = {
  "chromium/background": "src/background/main.ts",
  "chromium/overlay": "src/content/main.ts",
  "chromium/copy": "src/copy/main.ts",
  "chromium/copy-guard": "src/copy/guard.ts",
  "chromium/frame-hit-test": "src/content/frame-hit-test.ts",
  "chromium/inline-panel": "src/content/inline-panel.ts",
  "chromium/probe": "src/page/source/probe.ts",
  "chromium/frame": "src/frame/main.tsx",
  "chromium/status": "src/status/main.tsx",
  "chromium/stream": "src/stream/main.ts",
  "annotation-overlay": "src/standalone/index.ts",
};
const GECKO = {
  id: "extension@annotation-overlay.dev",
  strict_min_version: "153.0",
  // Mozilla counts what goes to a native host as data that leaves the extension.
  data_collection_permissions: { required: ["websiteContent"] },
};
const CHROMIUM_ONLY = new Set(["offscreen", "tabCapture"]);
const OPTIONS = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  target: "chrome140",
  logLevel: "warning",
};

/** Stylesheets are adopted as text, which no page's policy can refuse. */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...OPTIONS, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

/**
 * Gives the manifest the crate's version. Its fourth number, its name and the worker's file name
 * change with any file. Unless the version and the worker's name both change, Chromium goes on
 * running its cached worker after an upgrade.
 */
function nameBuild(folder) {
  const version = readFileSync("../Cargo.toml", "utf8").match(/^version = "([\d.]+)/m)[1];
  const hash = createHash("sha256");
  for (const file of readdirSync(folder, { recursive: true }).toSorted()) {
    if (file.includes(".")) hash.update(readFileSync(join(folder, file)));
  }
  const path = join(folder, "manifest.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  const id = hash.digest("hex").slice(0, 12);
  const number = Number.parseInt(id.slice(0, 4), 16);
  const background = { service_worker: `background-${id}.js` };
  renameSync(join(folder, "background.js"), join(folder, background.service_worker));
  const named = {
    ...manifest,
    background,
    version: `${version}.${number}`,
    version_name: `${version}+${id}`,
  };
  writeFileSync(path, JSON.stringify(named, null, 2));
}

/** Firefox runs the same files. Its manifest has an event page in place of a service worker. */
function copyForFirefox(from, to) {
  cpSync(from, to, { recursive: true });
  const path = join(to, "manifest.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  for (const key of ["key", "minimum_chrome_version", "externally_connectable"])
    delete manifest[key];
  manifest.permissions = manifest.permissions.filter((name) => !CHROMIUM_ONLY.has(name));
  manifest.background = { scripts: [manifest.background.service_worker] };
  manifest.browser_specific_settings = { gecko: GECKO };
  writeFileSync(path, JSON.stringify(manifest, null, 2));
}

const out = resolve(process.argv[2] ?? join(import.meta.dirname, "dist"));
process.chdir(import.meta.dirname);
rmSync(out, { recursive: true, force: true });
cpSync("static", join(out, "chromium"), { recursive: true });
await build({ ...OPTIONS, entryPoints, outdir: out, format: "iife", plugins: [cssAsText] });
nameBuild(join(out, "chromium"));
copyForFirefox(join(out, "chromium"), join(out, "firefox"));
