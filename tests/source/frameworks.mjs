// The same small shop in each framework, and how to start its dev server.

import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { until } from "../support/index.mjs";

const HERE = import.meta.dirname;
const MODULES = join(HERE, "node_modules");
export const VITE = "vite --host 127.0.0.1 --strictPort";
export const NEXT = "next dev --hostname 127.0.0.1";

/** `layers` are folders of apps/, copied over each other. Elements get `mark` as they hydrate. */
export const FRAMEWORKS = [
  { name: "React 19, Vite", layers: ["vite", "jsx", "react"], command: VITE },
  { name: "React 18, Vite", layers: ["vite", "jsx", "react", "react18"], command: VITE },
  { name: "Next.js, Turbopack", layers: ["jsx", "next"], command: NEXT, mark: "__reactFiber" },
  {
    name: "Next.js, webpack",
    layers: ["jsx", "next"],
    command: `${NEXT} --webpack`,
    mark: "__reactFiber",
  },
  { name: "Preact", layers: ["vite", "jsx", "preact"], command: VITE },
  { name: "Solid", layers: ["vite", "jsx", "solid"], command: VITE },
  { name: "Vue", layers: ["vite", "vue-shop", "vue"], command: VITE },
  {
    name: "Nuxt",
    layers: ["vue-shop", "nuxt"],
    command: "nuxt dev --no-fork --host 127.0.0.1",
    mark: "__vnode",
  },
  { name: "Svelte", layers: ["vite", "svelte-shop", "svelte"], command: VITE },
  { name: "SvelteKit", layers: ["svelte-shop", "sveltekit"], command: VITE, mark: "__svelte_meta" },
  { name: "Angular", layers: ["angular"], command: "ng serve --host 127.0.0.1" },
  { name: "Astro", layers: ["astro"], command: "astro dev --host 127.0.0.1" },
];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Makes a git project with the app in `apps/web`. It lies here so as to find the packages. */
function makeProject(world, layers) {
  mkdirSync(join(HERE, "scratch"), { recursive: true });
  const project = mkdtempSync(join(HERE, "scratch/shop-"));
  world.defer(() => rmSync(project, { recursive: true, force: true, maxRetries: 10 }));
  const app = join(project, "apps/web");
  for (const layer of layers) cpSync(join(HERE, "apps", layer), app, { recursive: true });
  mkdirSync(join(project, ".git"));
  mkdirSync(join(app, "node_modules"));
  const library = join(app, "library");
  if (existsSync(library)) renameSync(library, join(app, "node_modules/ui-kit"));
  writeFileSync(join(app, "package.json"), JSON.stringify({ name: "shop", type: "module" }));
  return { project, app };
}

export async function startApp(world, { layers, command }) {
  const { project, app } = makeProject(world, layers);
  const port = await freePort();
  const [program, ...args] = command.split(" ");
  const server = spawn(join(MODULES, ".bin", program), [...args, "--port", port], {
    cwd: app,
    detached: true,
    stdio: ["pipe", "pipe", "pipe"],
    env: {
      ...world.env,
      // Several frameworks need a newer Node than the tests do.
      PATH: `${join(MODULES, "node/bin")}:${world.env.PATH}`,
      NODE_OPTIONS: `--import=${new URL("loopback.mjs", import.meta.url)}`,
      WORKSPACE_ROOT: HERE,
      NEXT_TELEMETRY_DISABLED: "1",
      NUXT_TELEMETRY_DISABLED: "1",
      ASTRO_TELEMETRY_DISABLED: "1",
      ASTRO_DISABLE_UPDATE_CHECK: "true",
      NG_CLI_ANALYTICS: "false",
    },
  });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  const exited = once(server, "exit");
  world.defer(async () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
  });

  const url = `http://127.0.0.1:${port}/`;
  const answers = async () => (await fetch(url, { headers: { accept: "text/html" } })).ok;
  // A first compilation on a busy machine can outlast one wait.
  const wait = () => until(async () => server.exitCode !== null || answers(), "the dev server");
  await wait()
    .catch(wait)
    .catch(wait)
    .catch(() => {});
  if (!(await answers().catch(() => false))) throw new Error(`${command} did not serve:\n${log}`);
  return { project, app, url };
}

/** Waits for an element that has a property whose name starts with `mark`. */
export async function hydrated(page, selector, mark = "") {
  const isMarked = ([query, prefix]) => {
    const element = document.querySelector(query);
    const keys = element ? ["", ...Object.getOwnPropertyNames(element)] : [];
    return keys.some((key) => key.startsWith(prefix));
  };
  const shown = () => page.waitForFunction(isMarked, [selector, mark], { timeout: 120_000 });
  await shown();
  // Vite reloads the page when a late import makes it bundle its dependencies again.
  if (await page.locator("script[src*='@vite/client']").count()) {
    await page.waitForLoadState("networkidle", { timeout: 120_000 });
  }
  await shown();
}
