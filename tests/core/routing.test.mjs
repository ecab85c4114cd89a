import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, startWorld, until } from "../support/index.mjs";
import { PAGE, startExtension } from "./extension.mjs";
import { comments, namespaces, startDevServer, startScene, take } from "./scene.mjs";

function folder(...parts) {
  mkdirSync(join(...parts), { recursive: true });
  return join(...parts);
}

test("three agents in three worktrees each get exactly their own dev server's notes", async (t) => {
  const world = await startWorld(t);
  const repo = folder(world.dir, "repo");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t.test", ...args], {
      cwd: repo,
      stdio: "ignore",
    });
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  // One worktree lies inside the repository, where Claude Code puts them.
  const trees = [repo, join(repo, ".claude/worktrees/inner"), join(world.dir, "beside")];
  trees.slice(1).forEach((tree) => git("worktree", "add", tree));

  const browser = await world.browser();
  const agents = await Promise.all(trees.map((cwd) => world.agent({ cwd })));
  const watches = agents.map((agent) =>
    agent.call("watch_annotations", { timeoutSeconds: 200 }, { timeout: 200_000 }),
  );
  for (const tree of trees) {
    const { url } = await startDevServer(world, folder(tree, "apps/web"), {
      page: "<button>Buy</button>",
    });
    const tab = await browser.annotate(url);
    await tab.comment("button", tree);
    await tab.submit();
  }
  for (const [index, agent] of agents.entries()) {
    assert.deepEqual(comments(await watches[index]), [trees[index]]);
    assert.deepEqual(comments(await agent.call("read_annotations")), [trees[index]]);
  }
});

test("an agent sees its project's notes and those with none, and is told of the rest", async (t) => {
  const { world, extension, agent: everywhere } = await startScene(t);
  const [mine, theirs] = [world.project("mine"), world.project("theirs")];
  await extension.route(PAGE, theirs);
  await extension.submit(["theirs 1", "theirs 2"]);
  const agent = await world.agent({ cwd: mine });
  for (const empty of [await agent.call("read_annotations"), await take(agent)]) {
    assert.deepEqual([empty.count, empty.elsewhere], [0, 2]);
    assert.match(empty.hint, /other projects: 2/);
  }
  await extension.submit("nobody's", { url: "https://docs.test/" });
  assert.deepEqual(comments(await agent.call("read_annotations")), ["nobody's"]);
  const all = await agent.call("read_annotations", { all: true });
  assert.deepEqual(
    all.annotations.map(({ project }) => project),
    [theirs, theirs, undefined],
  );
  assert.equal((await everywhere.call("read_annotations")).count, 3);
  assert.equal((await agent.call("list_sessions")).count, 1);
});

test("the project is the argument, else --project, else the roots, else the directory", async (t) => {
  const { world, extension } = await startScene(t);
  const projects = {};
  for (const name of ["argument", "flag", "root", "moved", "directory"]) {
    const url = `https://${name}.test/`;
    await extension.route(url, (projects[name] = world.project(name)));
    await extension.submit(name, { url });
  }
  let root = pathToFileURL(projects.root).href;
  async function connect(args, capabilities) {
    const client = new Client({ name: "rooted", version: "1" }, { capabilities });
    if (capabilities.roots)
      client.setRequestHandler("roots/list", () => ({
        roots: [{ uri: root }],
      }));
    await client.connect(
      new StdioClientTransport({
        command: BINARY,
        args: ["server", ...args],
        env: world.env,
        cwd: folder(projects.directory, "src"),
      }),
    );
    world.defer(() => client.close());
    const read = async (input = {}) => {
      const { content } = await client.callTool({ name: "read_annotations", arguments: input });
      return comments(JSON.parse(content[0].text)).join();
    };
    return { client, read };
  }
  const roots = { roots: { listChanged: true } };
  const flagged = await connect(["--project", projects.flag], roots);
  assert.equal(await flagged.read({ project: projects.argument }), "argument");
  assert.equal(await flagged.read(), "flag");
  assert.equal(await (await connect([], {})).read(), "directory");
  const rooted = await connect([], roots);
  assert.equal(await rooted.read(), "root");
  // Cursor gives a bare path.
  root = projects.moved;
  await rooted.client.sendRootsListChanged();
  await until(async () => (await rooted.read()) === "moved");
});

test("a server started in home, / or a plugin's folder asks once for its project", async (t) => {
  const { world, extension } = await startScene(t);
  const [mine, other] = [world.project("mine"), world.project("other")];
  await extension.route("https://other.test/", other);
  await extension.submit("Other's", { url: "https://other.test/" });
  await extension.route(PAGE, mine);
  const plugin = world.project("agent-plugins/ours", { ".claude-plugin/plugin.json": "{}" });
  for (const cwd of [world.env.HOME, "/", plugin]) {
    const agent = await world.agent({ cwd });
    const [{ id: annotationId }] = await extension.submit("Mine");
    await assert.rejects(take(agent), /with `project` set/);
    await assert.rejects(agent.call("read_annotations"), /with `project` set/);
    assert.deepEqual(comments(await agent.call("read_annotations", { project: mine })), ["Mine"]);
    assert.deepEqual(comments(await take(agent)), ["Mine"]);
    await agent.call("resolve", { annotationId });
  }
  const renamed = await world.agent({ cwd: "/", args: ["--agentation-names"] });
  await assert.rejects(renamed.call("agentation_watch_annotations"), /--project DIR/);
  const everywhere = await world.agent({ cwd: "/" });
  assert.deepEqual(comments(await take(everywhere, { project: "/" })), ["Other's"]);
});

test("an agent outside git covers the projects beneath it, and not their namesakes", async (t) => {
  const { world, extension } = await startScene(t);
  for (const [name, path] of [
    ["inside", "work/app"],
    ["namesake", "work-old/app"],
  ]) {
    await extension.route(`https://${name}.test/`, world.project(path));
    await extension.submit(name, { url: `https://${name}.test/` });
  }
  const agent = await world.agent({ cwd: join(world.dir, "work") });
  assert.deepEqual(comments(await agent.call("read_annotations")), ["inside"]);
});

test("the person's choice outlasts a restart, and lapses when the port changes hands", async (t) => {
  const world = await startWorld(t);
  const [first, second, chosen] = ["first", "second", "chosen"].map((name) => world.project(name));
  let server = await startDevServer(world, first);
  const { url, port } = server;
  let extension = await startExtension(world);
  const site = async () => {
    const { route, notes } = await extension.call("site", { url });
    return [route.project, route.reason, notes.map(({ comment }) => comment)];
  };
  await extension.submit("moves along", { url });
  assert.deepEqual(await site(), [first, "port", ["moves along"]]);
  await extension.route(url, chosen);
  assert.deepEqual(comments(await (await world.agent({ cwd: chosen })).call("read_annotations")), [
    "moves along",
  ]);

  await Promise.all([extension.close(), server.stop()]);
  [extension, server] = await Promise.all([
    startExtension(world),
    startDevServer(world, first, { port }),
  ]);
  assert.deepEqual(await site(), [chosen, "chosen", ["moves along"]]);

  await server.stop();
  await startDevServer(world, second, { port });
  await extension.submit("new owner", { url });
  assert.deepEqual(await site(), [second, "port", ["new owner"]]);
});

test("source paths give a page its project, unless it is a public site", async (t) => {
  const { world, extension } = await startScene(t);
  const project = world.project("app", { "src/App.jsx": "<button />" });
  const frames = [{ file: join(project, "src/App.jsx"), line: 1, column: 1 }];
  const probe = { trail: { frames, lineage: [] }, maps: [] };
  for (const [url, expected] of [
    [PAGE, project],
    ["https://example.com/", undefined],
  ]) {
    await extension.call("locate", { url, probe });
    assert.equal((await extension.call("site", { url })).route.project, expected);
  }
});

test("a port that is only passed on gives no project", async (t) => {
  const world = await startWorld(t);
  const { url } = await startDevServer(world, world.project("tunnel"), { title: "ssh" });
  const { route } = await (await startExtension(world)).call("site", { url });
  assert.deepEqual([route.project, route.reason], [undefined, "unknown"]);
});

test("the agent that the person chose gets the note, though another is waiting", async (t) => {
  const { world, extension, agent: waiting } = await startScene(t);
  const chosen = await world.agent({ name: "chosen" });
  const { id } = await until(() => extension.agents().find(({ name }) => name === "chosen"));
  assert.equal((await extension.route(PAGE, null, id)).route.agent, id);
  await extension.submit("For you");
  assert.equal((await take(waiting)).count, 0);
  assert.deepEqual(comments(await take(chosen)), ["For you"]);
});

test("the chosen agent lapses too when the port changes hands", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const server = await startDevServer(world, world.project("first"));
  const { id } = await until(() => extension.agents()[0]);
  await extension.route(server.url, null, id);
  await server.stop();
  const cwd = world.project("second");
  await startDevServer(world, cwd, { port: server.port });
  await extension.submit("Second's", { url: server.url });
  assert.deepEqual(comments(await take(await world.agent({ cwd }))), ["Second's"]);
  assert.equal((await take(agent)).count, 0);
});

test("a chosen command keeps getting the notes between its watches", async (t) => {
  const { world, extension, agent } = await startScene(t);
  const watch = () => world.run(["watch", "--json", "--agent", "shell"]);
  const first = watch();
  const { id } = await until(() => extension.agents().find(({ name }) => name === "shell"));
  await extension.route(PAGE, null, id);
  await extension.submit("one");
  await first;
  await until(() => extension.agents().length === 1);
  await extension.submit("two");
  assert.equal((await take(agent)).count, 0);
  assert.deepEqual(comments(JSON.parse((await watch()).stdout)), ["two"]);
});

test(
  "a listener that cannot be seen, as Docker's, ends what was known of its port",
  namespaces,
  async (t) => {
    const world = await startWorld(t);
    const { url } = await startDevServer(world, world.project("earlier"));
    await (await startExtension(world)).route(url, world.project("chosen"));
    const through = ["unshare", "-r", "--pid", "--kill-child", "--mount-proc"];
    const { route } = await (await startExtension(world, { through })).call("site", { url });
    assert.deepEqual([route.project, route.reason], [undefined, "unknown"]);
  },
);

test("a request goes to the project's latest tab, else to the latest focused browser", async (t) => {
  const world = await startWorld(t);
  const [shop, blog] = [world.project("shop"), world.project("blog")];
  const start = (name) =>
    startExtension(world, {
      answer: ({ tab }) => ({ ok: { enabled: true, tabUrl: `${name} ${tab ?? "active"}` } }),
    });
  const [older, focused] = await Promise.all([start("older"), start("focused")]);
  await older.route(PAGE, shop);
  older.openTabs([PAGE, `${PAGE}cart`, "https://other.test/"], 1);
  focused.openTabs([], 2);
  for (const [cwd, expected] of [
    [shop, "older 2"],
    [blog, "focused active"],
  ]) {
    const agent = await world.agent({ cwd });
    await until(
      async () => (await agent.call("set_annotation_mode", { enabled: true })).tabUrl === expected,
    );
  }
});

test("a note on the demo page reaches no agent and no project's export", async (t) => {
  const { world, extension, agent: everywhere } = await startScene(t);
  const cwd = world.project("shop");
  await extension.route(pathToFileURL(join(cwd, "index.html")).href, cwd);
  const url = pathToFileURL(join(world.home, "browser/demo.html")).href;
  await extension.submit("Just trying it", { url });
  for (const agent of [everywhere, await world.agent({ cwd })]) {
    const { count, elsewhere } = await take(agent);
    assert.deepEqual([count, elsewhere], [0, 0]);
  }
  for (const options of [{}, { cwd }])
    assert.deepEqual(JSON.parse((await world.run(["export"], options)).stdout).notes, []);
  const { notes, route } = await extension.call("site", { url });
  assert.deepEqual([notes.length, route.agents], [1, []]);
});
