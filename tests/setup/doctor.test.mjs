import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { namespaces } from "../core/scene.mjs";
import { EXTENSION_ID, until } from "../support/index.mjs";
import { MANIFEST, startMachine } from "./machine.mjs";

const CHROMIUM = `.config/chromium/NativeMessagingHosts/${MANIFEST}`;

/** The checks that fail, as "finding Fix: fix" by name. */
async function failures(machine, options) {
  const { code, stdout } = await machine.run(["doctor", "--json"], options);
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(code, ok ? 0 : 1);
  const failed = checks.filter((check) => !check.ok);
  for (const { name, fix } of failed) assert.ok(fix, `${name} names no fix`);
  return Object.fromEntries(failed.map((it) => [it.name, `${it.finding} Fix: ${it.fix}`]));
}

function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  assert.notEqual(text.replace(from, to), text);
  writeFileSync(path, text.replace(from, to));
}

/** A new file, since the installed program may be a hard link to the build. */
function replaceProgram(path, script) {
  rmSync(path);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** How to break each link, and what must then fail. `install` mends all but the last ones. */
const MENDED_BY_INSTALL = {
  "a missing manifest": [({ at }) => rmSync(at(CHROMIUM)), { Chromium: /Cannot read/ }],
  "a manifest that is no JSON": [({ write }) => write(CHROMIUM, "{"), { Chromium: /not JSON/ }],
  "a path that leads nowhere": [
    ({ at }) => edit(at(CHROMIUM), "bin/host", "gone"),
    { Chromium: /gone, which is missing/ },
  ],
  "another installation's host": [
    ({ at }) => edit(at(CHROMIUM), /"path": ".*"/, '"path": "/bin/sh"'),
    { Chromium: /another installation's/ },
  ],
  "a wrong extension id": [
    ({ at }) => edit(at(CHROMIUM), EXTENSION_ID, "a".repeat(32)),
    { Chromium: /does not allow the extension/ },
  ],
  "an altered extension": [
    ({ home }) => rmSync(join(home, "extension/overlay.js")),
    { "Extension folder": /missing, altered/ },
  ],
  "a host that cannot be run": [
    ({ home }) => chmodSync(join(home, "bin/host"), 0o644),
    { Host: /Cannot start .*denied/ },
  ],
  "a host that prints to stdout": [
    ({ home }) => edit(join(home, "bin/host"), "exec", "echo hello\nexec"),
    { Host: /bin\/host did not answer as a host does/ },
  ],
  "a host with another home": [
    ({ home }) => edit(join(home, "bin/host"), "/data'", "/other'"),
    { Socket: /elsewhere/ },
  ],
  "a program that crashes": [
    ({ home }) => replaceProgram(join(home, "bin/annotation-overlay"), "echo Oops >&2; exit 1"),
    {
      Program: /another build/,
      "MCP server": /Oops/,
      "Cursor hooks": /did not answer/,
      Host: /Oops/,
    },
  ],
  "an agent without the server": [
    ({ write }) => write(".cursor/mcp.json", "{}"),
    { Cursor: /does not name the server/ },
  ],
  "an agent with an old path": [
    ({ at }) => edit(at(".cursor/mcp.json"), "bin/annotation", "old/annotation"),
    { Cursor: /starts ".*old\/annotation-overlay" instead/ },
  ],
  "an agent with another home": [
    ({ at }) => edit(at(".cursor/mcp.json"), '/data"', '/other"'),
    { Cursor: /another ANNOTATION_OVERLAY_HOME/ },
  ],
};
const MENDED_BY_HAND = {
  "a server that is switched off": [
    ({ at }) => edit(at(".cursor/mcp.json"), '"args"', '"disabled": true, "args"'),
    { Cursor: /switched off/ },
  ],
  "a store that cannot be opened": [
    ({ home }) => writeFileSync(join(home, "store"), ""),
    { Store: /store/ },
  ],
  "a damaged store": [
    ({ home }) => {
      mkdirSync(join(home, "store"));
      writeFileSync(join(home, "store/notes.sqlite"), "Not a database. ".repeat(100));
    },
    { Store: /damaged/ },
  ],
  "a wrong setting": [
    ({ home }) => writeFileSync(join(home, "settings.toml"), "colour = 1"),
    { Settings: /colour/ },
  ],
  "a remote that is down": [
    ({ home }) => writeFileSync(join(home, "remotes.json"), '[["false"]]'),
    { Remote: /false failed.*uninstall --via/ },
  ],
};

for (const [name, [damage, expected]] of Object.entries({
  ...MENDED_BY_INSTALL,
  ...MENDED_BY_HAND,
})) {
  test(`doctor finds ${name}, and blames nothing else`, async (t) => {
    const machine = await startMachine(t, { ".cursor/": "", ".config/chromium/": "" });
    await machine.must(["install"]);
    damage(machine);
    const { "Round trip": roundTrip, ...failed } = await failures(machine);
    assert.match(roundTrip, /No browser is running.*Load unpacked/);
    assert.deepEqual(Object.keys(failed), Object.keys(expected));
    for (const [check, reason] of Object.entries(expected)) assert.match(failed[check], reason);
    if (name in MENDED_BY_HAND) return;
    await machine.must(["install"]);
    assert.deepEqual(Object.keys(await failures(machine)), ["Round trip"]);
  });
}

test("a sandbox that forbids sockets is named as the cause", async (t) => {
  const machine = await startMachine(t);
  await machine.must(["install"]);
  await machine.must(["open", await machine.serve({ "/": "" })]);
  const sandbox = join(machine.dir, "sandbox.so");
  const input = "#include <errno.h>\nint bind() { errno = EPERM; return -1; }";
  execFileSync("cc", ["-shared", "-fPIC", "-xc", "-o", sandbox, "-"], { input });
  const env = { ...machine.env, LD_PRELOAD: sandbox };
  assert.match((await failures(machine, { env })).Socket, /sandbox forbids local sockets/);
  for (const command of ["capture", "open"]) {
    assert.match((await machine.run([command], { env })).stderr, /sandbox forbids local sockets/);
  }
});

test("all links hold under a long, odd home, whatever each side's environment", async (t) => {
  const machine = await startMachine(t);
  delete machine.env.ANNOTATION_OVERLAY_HOME;
  machine.env.HOME = machine.at(`Zoë's "höme" $x ${"長".repeat(40)}`);
  machine.write(".cursor/");
  const differing = (name) => {
    const folder = join(machine.dir, name);
    mkdirSync(folder);
    return { ...machine.env, TMPDIR: folder, XDG_RUNTIME_DIR: folder, XDG_DATA_HOME: folder };
  };
  await machine.must(["install"], { env: differing("a") });
  const origin = await machine.serve({ "/": "<h1>Hello</h1>" });
  await machine.must(["open", origin], { env: differing("b") });
  assert.deepEqual(await failures(machine, { env: differing("c") }), {});
  assert.match(await machine.must(["doctor"]), /^ok +Round trip +Chromium answers$/m);

  const { command } = machine.json(".cursor/mcp.json").mcpServers["annotation-overlay"];
  const agent = await machine.agent({ command, env: { HOME: machine.env.HOME } });
  assert.equal((await agent.call("capture_page")).tabUrl, `${origin}/`);
});

test("the status page gives doctor's diagnosis", async (t) => {
  const machine = await startMachine(t, { ".cursor/": "" });
  const browser = await machine.browser();
  await until(async () => Object.keys(await failures(machine)).length === 0);
  machine.write(".cursor/mcp.json", "{}");
  const { page } = await browser.open(`chrome-extension://${EXTENSION_ID}/status.html`);
  await page.getByText("does not name the server").waitFor();
});

test("a locked store fails doctor and the status page", async (t) => {
  const machine = await startMachine(t);
  const browser = await machine.browser();
  await until(async () => Object.keys(await failures(machine)).length === 0);
  const file = join(machine.home, "store/notes.sqlite");
  const locker = spawn("sqlite3", ["-cmd", ".timeout 9000", file]);
  machine.defer(() => locker.kill());
  locker.stdin.write("BEGIN IMMEDIATE; SELECT 'locked';\n");
  await once(locker.stdout, "data");
  assert.match((await failures(machine)).Store, /locked by another process/);
  await (await browser.status()).getByText("locked by another process").first().waitFor();
});

for (const part of ["notes.sqlite", "pictures"]) {
  test(`doctor finds that store/${part} is read-only`, namespaces, async (t) => {
    const machine = await startMachine(t);
    await machine.must(["install"]);
    await machine.must(["list"]);
    mkdirSync(join(machine.home, "store/pictures"), { recursive: true });
    const script = `mount --bind -o ro "$0" "$0" && exec "$@"`;
    const through = ["unshare", "-rm", "sh", "-c", script, join(machine.home, "store", part)];
    assert.match((await failures(machine, { through })).Store, /read-only/i);
  });
}
