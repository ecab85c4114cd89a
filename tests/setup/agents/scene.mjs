import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startExtension } from "../../core/extension.mjs";
import { SHOP, until } from "../../support/index.mjs";
import { startMachine } from "../machine.mjs";
import { addClient, CLIENTS, startTerminals } from "./terminals.mjs";

/**
 * A machine with `client` installed, and a browser on the page of a project. Ends at `machine.close()`.
 */
export async function startAgentScene(client, browserOptions) {
  const machine = await startMachine();
  const project = machine.project("shop", { "index.html": `${SHOP}\n` });
  const file = join(project, "index.html");
  const origin = await machine.serve((_, response) =>
    response.setHeader("content-type", "text/html").end(readFileSync(file)),
  );
  addClient(machine, client, project);
  await machine.must(["install", "--allow-tools", "--user-data-dir", join(machine.dir, "profile")]);
  const { model, open } = await startTerminals(machine, project);
  const browser = await machine.browser({ install: false, ...browserOptions });
  // A second host, to see what a browser is told.
  const observer = await startExtension(machine);
  await observer.route(origin, project);
  const tab = await browser.annotate(`${origin}/`);
  let isFirst = true;

  const scene = {
    machine,
    file,
    model,
    open,
    tab,

    /** Starts the client, and waits until the toolbar says that it can be woken. */
    async openAgent() {
      const opened = Date.now();
      const terminal = await open(CLIENTS[client].command);
      if (isFirst && client === "codex") {
        await terminal.shows(/Trust all and continue/);
        // Codex drops the keys that come just after a dialog opens.
        await until(async () => {
          await terminal.press("2");
          return !/› 1\. Review/.test(await terminal.screen());
        });
        await terminal.press("Enter");
      }
      await terminal.shows(CLIENTS[client].prompt);
      const isReady = ({ activity }) => activity?.canWake && activity.usedAt >= opened;
      await until(() => observer.agents().some(isReady), "the new session");
      await scene.showToolbar();
      isFirst = false;
      await tab.find(".outlook", /Starts at once/);
      return terminal;
    },

    async showToolbar() {
      if ((await tab.all("[role=toolbar]")).length === 0) await tab.press();
      await tab.ready();
    },

    /** Submits a comment on an element, and gives the note's id. */
    async send(selector, comment) {
      await scene.showToolbar();
      await tab.comment(selector, comment);
      await tab.submit();
      return until(async () => {
        const { notes } = JSON.parse(await machine.must(["export", "--all"]));
        return notes.find((note) => note.comment === comment).id;
      }, "the note to be stored");
    },

    /** Answers `request` with a call of one of our tools, and gives the request with its result. */
    call(request, tool, input) {
      request.call(CLIENTS[client].tool(tool), input);
      return model.next();
    },
  };
  return scene;
}
