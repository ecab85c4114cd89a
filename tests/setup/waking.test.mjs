// The real clients, a scripted model and a real browser. Each client's tests share one session.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { after, before, suite, test } from "node:test";
import { startAgentScene } from "./agents/scene.mjs";
import { CLIENTS } from "./agents/terminals.mjs";

const WAKE_UP = /The user has just sent you feedback/;

const PARTICULARS = {
  claude: {
    async edit({ model, file }, request) {
      request.call("Read", { file_path: file });
      const edit = { file_path: file, old_string: "Buy now", new_string: "Order now" };
      (await model.next()).call("Edit", edit);
    },
    // The test's permission mode asks before each edit.
    asksToEdit: true,
    askForApproval: (request) => request.call("Bash", { command: "touch made" }),
    picture: /"type":"image","source":\{[^}]*"data":"[\w+/]{100}/,
    script: ["-p", "hello"],
  },
  codex: {
    edit(_, request) {
      const [from, to] = ["Buy", "Order"].map((verb) => `  <button id="buy">${verb} now</button>`);
      const patch = `*** Begin Patch\n*** Update File: index.html\n@@\n-${from}\n+${to}\n*** End Patch`;
      request.call("apply_patch", patch);
    },
    askForApproval: (request) =>
      request.call("exec_command", {
        cmd: "touch made",
        sandbox_permissions: "require_escalated",
        justification: "A test",
      }),
    picture: /"type":"input_image","image_url":"data:image\/\w+;base64,[\w+/]{100}/,
    script: ["exec", "--skip-git-repo-check", "hello"],
  },
};

for (const [client, own] of Object.entries(PARTICULARS)) {
  suite(CLIENTS[client].name, () => {
    let scene, terminal, tab, model;
    before(async () => {
      scene = await startAgentScene(client);
      ({ tab, model } = scene);
      terminal = await scene.openAgent();
    });
    after(() => scene?.machine.close());

    async function woken() {
      const request = await model.next();
      assert.match(request.latest, WAKE_UP);
      return request;
    }

    /** Plays a woken agent that fetches `comment` and resolves it. Gives its last request. */
    async function finish(annotationId, comment, request) {
      request = await scene.call(request ?? (await woken()), "watch_annotations", {
        timeoutSeconds: 5,
      });
      assert.match(request.latest, comment);
      return scene.call(request, "resolve", { annotationId });
    }

    async function endTurn(request) {
      request.say("Done.");
      await scene.showToolbar();
      await tab.find(".outlook", /Starts at once/);
    }

    test("Submit wakes it before any prompt, and the pin follows the fix until it is green", async () => {
      assert.deepEqual(model.waiting, []);
      const annotationId = await scene.send("#buy", "Say Order");
      let request = await woken();
      assert.doesNotMatch(JSON.stringify(request.body), /Say Order|Buy now/);
      await tab.find(".pin.sent", /has been told/);

      request = await scene.call(request, "watch_annotations", { timeoutSeconds: 5 });
      assert.match(request.latest, /Say Order/);
      assert.match(request.latest, own.picture);
      await own.edit(scene, await scene.call(request, "acknowledge", { annotationId }));
      if (own.asksToEdit) {
        await tab.find(".pin.approval", /Waiting for your approval in the terminal/);
        await terminal.shows(/Feedback from your browser/);
        await terminal.shows(/Do you want to make this edit/);
        await terminal.press("Enter");
      }
      request = await model.next();
      await tab.find(".pin.working", /Editing index\.html/);

      request = await scene.call(request, "verify", { annotationId, reload: true });
      assert.match(request.latest, /Order now.*verdict\\":\\"changed/);
      request = await scene.call(request, "resolve", { annotationId, summary: "Renamed" });
      await tab.find(".pin.resolved");
      await endTurn(request);
    });

    test("a busy agent is told when its turn ends, and once", async () => {
      await terminal.enter("Think it over");
      const thinking = await model.next();
      await tab.find(".outlook", /Busy/);
      const id = await scene.send("#save", "Later");
      await tab.find(".pin.sent", /is busy, and gets this next/);
      const working = await scene.call(thinking, "list_sessions");
      assert.doesNotMatch(working.latest, WAKE_UP);
      working.say("Thought.");

      await endTurn(await woken());
      await tab.find(".pin.sent", /must be told/);
      await terminal.enter("Look now");
      const asked = await model.next();
      assert.doesNotMatch(asked.latest, WAKE_UP);
      await endTurn(await finish(id, /Later/, asked));
    });

    test("a request for approval shows in the pin, and ends with Escape", async () => {
      const id = await scene.send("#title", "Ask first");
      own.askForApproval(await woken());
      await tab.find(".pill", /Waiting for your approval in the terminal/);
      await terminal.shows(/Yes/);
      await terminal.press("Escape");
      await scene.showToolbar();
      // Codex holds its queue after an interruption.
      await (client === "codex" ? tab.find(".tell") : tab.find(".outlook", /Starts at once/));
      await terminal.enter("Carry on");
      await endTurn(await finish(id, /Ask first/, await model.next()));
    });

    test("after a compaction, a reopening wakes it", async () => {
      await terminal.enter("/compact");
      (await model.next()).say("<summary>We renamed a button.</summary>");
      await terminal.shows(/compacted/i);
      await tab.click(".pin", /Note 1,/);
      const panel = await tab.panel();
      await panel.getByRole("textbox").fill("Not yet");
      await panel.getByRole("textbox").press("Enter");
      const request = await scene.call(await woken(), "watch_annotations", { timeoutSeconds: 5 });
      assert.match(request.latest, /Not yet/);
      assert.match(request.latest, own.picture);
      await tab.page.keyboard.press("Escape");
      await endTurn(request);
    });

    test("of two sessions the one used last is woken, and after a restart the new one", async () => {
      const isIn = (request, words) => JSON.stringify(request.body).includes(words);
      const second = await scene.openAgent();
      await second.enter("I am the second");
      await endTurn(await model.next());
      let id = await scene.send("#buy", "For the second");
      let request = await woken();
      assert.ok(isIn(request, "I am the second"));
      await endTurn(await finish(id, /For the second/, request));

      await terminal.enter("I am the first");
      await endTurn(await model.next());
      id = await scene.send("#save", "For the first");
      request = await woken();
      assert.ok(isIn(request, "I am the first"));
      await endTurn(await finish(id, /For the first/, request));

      await Promise.all([terminal.close(), second.close()]);
      terminal = await scene.openAgent();
      id = await scene.send("#title", "For the third");
      request = await woken();
      assert.ok(!isIn(request, "I am the"));
      await endTurn(await finish(id, /For the third/, request));
      assert.deepEqual(model.waiting, []);
    });

    test("a script runs to its end, also with the program missing", async () => {
      async function runScript() {
        const command = [...CLIENTS[client].command, ...own.script];
        const script = await scene.open([
          "sh",
          "-c",
          '"$@" </dev/null; echo "ended with $?"; cat',
          "-",
          ...command,
        ]);
        (await model.next()).say("Hello.");
        await script.shows(/ended with 0/);
      }
      await runScript();
      const program = join(scene.machine.home, "bin/annotation-overlay");
      renameSync(program, `${program}.gone`);
      await runScript();
      await terminal.enter("Still there");
      (await model.next()).say("Yes, still.");
      await terminal.shows(/Yes, still/);
      assert.doesNotMatch(await terminal.screen(), /hook.*(error|failed)/i);
    });
  });
}
