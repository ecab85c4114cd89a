import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { until } from "../support/index.mjs";

const ID = "extension@annotation-overlay.dev";
const PREFERENCES = {
  "marionette.port": 0,
  // With no names resolved, it talks to loopback alone.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.connectivity-service.enabled": false,
};

/** Real Firefox with the installed extension. Marionette can press its toolbar button. */
export async function startFirefox(machine) {
  const profile = join(machine.dir, "firefox");
  mkdirSync(profile);
  const lines = Object.entries(PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${value});`,
  );
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const flags = [
    "--headless",
    "--marionette",
    "--remote-allow-system-access",
    "--profile",
    profile,
  ];
  const child = spawn(process.env.FIREFOX ?? "firefox-esr", flags, {
    env: machine.env,
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  machine.defer(() => child.kill() && exited);
  const port = await until(() =>
    Number(readFileSync(join(profile, "MarionetteActivePort"), "utf8")),
  );
  const call = commandsOn(connect(port, "127.0.0.1"));
  await call("WebDriver:NewSession");
  await call("Addon:Install", { path: join(machine.home, "extension-firefox"), temporary: true });

  const run = (script) => call("WebDriver:ExecuteScript", { script });
  const act = (source) => call("WebDriver:PerformActions", { actions: [source] });
  const firefox = {
    call,
    run,
    go: (url) => call("WebDriver:Navigate", { url }),

    /** Runs a script in the browser's own window, with our `extension` in scope. */
    async inBrowser(script) {
      await call("Marionette:SetContext", { value: "chrome" });
      const whole = `const { extension } = WebExtensionPolicy.getByID("${ID}"); ${script}`;
      return run(whole).finally(() => call("Marionette:SetContext", { value: "content" }));
    },

    /** Runs a script with the overlay's closed `root` in scope. */
    inOverlay: (script) =>
      call("WebDriver:ExecuteScript", {
        script: `const root = document.querySelector("annotation-overlay").openOrClosedShadowRoot; ${script}`,
        sandbox: "system",
      }),

    async inPanel(script) {
      const frame = await firefox.inOverlay("return root.querySelector('iframe[src]')");
      await call("WebDriver:SwitchToFrame", { element: Object.values(frame)[0] });
      return run(script).finally(() => call("WebDriver:SwitchToParentFrame"));
    },

    press: () =>
      firefox.inBrowser(
        "return extension.apiManager.global.browserActionFor(extension).triggerAction(window)",
      ),

    /** Presses at the first point, and lets go at the last. */
    drag(...points) {
      const [first, ...rest] = points.map(([x, y]) => ({ type: "pointerMove", x, y }));
      const button = (type) => ({ type, button: 0 });
      const actions = [first, button("pointerDown"), ...rest, button("pointerUp")];
      return act({ type: "pointer", id: "mouse", actions });
    },

    /** Types each chord, whose keys are held together. */
    keys(...chords) {
      const strokes = (type, keys) => keys.map((value) => ({ type, value }));
      const actions = chords.flatMap(([...keys]) => [
        ...strokes("keyDown", keys),
        ...strokes("keyUp", keys.toReversed()),
      ]);
      return act({ type: "key", id: "keyboard", actions });
    },
  };
  return firefox;
}

/** Marionette's packets are `length:JSON`, and an answer is `[1, id, error, result]`. */
function commandsOn(socket) {
  const waiting = new Map();
  let buffer = Buffer.alloc(0);
  let lastId = 0;
  socket.on("error", () => {});
  socket.on("close", () => waiting.forEach(({ reject }) => reject(new Error("Firefox has gone"))));
  socket.on("data", (bytes) => {
    buffer = Buffer.concat([buffer, bytes]);
    for (let colon; (colon = buffer.indexOf(":")) > 0;) {
      const end = colon + 1 + Number(buffer.subarray(0, colon));
      if (buffer.length < end) return;
      const { 1: id, 2: error, 3: result } = JSON.parse(buffer.subarray(colon + 1, end));
      buffer = buffer.subarray(end);
      if (error) waiting.get(id).reject(new Error(error.message));
      else waiting.get(id)?.resolve(result?.value);
    }
  });
  return (command, parameters = {}) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      const json = JSON.stringify([0, lastId, command, parameters]);
      socket.write(`${Buffer.byteLength(json)}:${json}`);
    });
}
