// The real Claude Code and Codex in terminals, with a scripted model and no network but loopback.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { until } from "../../support/until.mjs";
import { startModel } from "./model.mjs";

/** Every process in it ends with the first. */
const NAMESPACE = ["--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"];
const MODEL = "http://127.0.0.1:8001";

export const CLIENTS = {
  claude: {
    name: "Claude Code",
    settings: (project) => ({
      ".claude.json": JSON.stringify({
        hasCompletedOnboarding: true,
        projects: { [project]: { hasTrustDialogAccepted: true } },
      }),
    }),
    command: [
      "env",
      `ANTHROPIC_BASE_URL=${MODEL}`,
      "ANTHROPIC_AUTH_TOKEN=scripted",
      "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
      "claude",
      "--permission-mode=default",
    ],
    prompt: /❯/,
    tool: (name) => `mcp__annotation-overlay__${name}`,
  },
  codex: {
    name: "Codex",
    settings: (project) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
projects."${project}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL}/v1"
wire_api = "responses"
`,
    }),
    command: ["codex"],
    prompt: /Ask Codex/,
    tool: (name) => `mcp__annotation_overlay__${name}`,
  },
};

/** Puts `client` on the machine's PATH. Call it before `install`. */
export function addClient(machine, client, project) {
  machine.write("bin/");
  symlinkSync(
    join(import.meta.dirname, "../node_modules/.bin", client),
    machine.at(`bin/${client}`),
  );
  machine.env.PATH = [machine.at("bin"), dirname(process.execPath), machine.env.PATH].join(":");
  const files = Object.entries(CLIENTS[client].settings(project));
  for (const [path, text] of files) machine.write(path, text);
}

/** Gives the `model`, and `open(command)`, which starts a terminal in `project`. */
export async function startTerminals(machine, project) {
  const [socket, modelSocket, TMPDIR] = ["tmux", "model", "tmp"].map((name) =>
    join(machine.dir, name),
  );
  const model = await startModel(modelSocket);
  machine.defer(model.close);
  // Codex refuses to make its helpers in a home that is under the temporary directory.
  mkdirSync(TMPDIR);
  const env = { ...machine.env, TMPDIR, LANG: "C.UTF-8", SHELL: "/bin/sh" };
  const bridge = [process.execPath, join(import.meta.dirname, "bridge.mjs"), socket, modelSocket];
  const namespace = spawn("unshare", [...NAMESPACE, ...bridge], { env, stdio: "ignore" });
  const exited = once(namespace, "exit");
  machine.defer(() => namespace.kill("SIGKILL") && exited);
  await until(() => existsSync(socket), "the terminals");
  const tmux = async (...args) =>
    (await promisify(execFile)("tmux", ["-S", socket, ...args], { env })).stdout;

  async function open(command) {
    const id = (
      await tmux("new", "-dP", "-x", "160", "-y", "50", "-c", project, ...command)
    ).trim();
    const terminal = {
      screen: () => tmux("capture-pane", "-p", "-t", id),
      press: (key) => tmux("send-keys", "-t", id, key),
      shows: (pattern) =>
        until(async () => pattern.test(await terminal.screen())).catch(async () => {
          throw new Error(`No ${pattern} in the terminal:\n${await terminal.screen()}`);
        }),
      /** Types a line, and sends it. */
      async enter(text) {
        // Codex takes fast typing for a paste, and the Enter behind it for a line break.
        await tmux("set-buffer", text, ";", "paste-buffer", "-p", "-t", id);
        await terminal.shows(new RegExp(text));
        await terminal.press("Enter");
      },
      close: () => tmux("kill-session", "-t", id),
    };
    return terminal;
  }
  return { model, open };
}
