// Runs hooks as a client does. This process is also the parent of its servers, and so their client.

import { until } from "../support/index.mjs";

const IN_A_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: "cli" };
export const WAKE_CODE = 75;

/** Gives `{ code, stdout, stderr }` once the hook has ended. */
export const runHook = (world, client, hook_event_name, fields = {}, env = IN_A_TERMINAL) =>
  world.run(["hook", client], {
    input: JSON.stringify({ hook_event_name, ...fields }),
    env: { ...world.env, ...env },
  });

/** Waits until the first agent's activity passes `test`, and gives it. */
export const untilActivity = (extension, test) =>
  until(() => {
    const { activity } = extension.agents().find((agent) => agent.activity);
    return test(activity) && activity;
  }, `an activity that is ${test}`);

/** Starts one of Claude Code's waiting hooks, and gives `{ ended }` once the agent is idle. */
export async function startWaiting(world, extension, event = "SessionStart") {
  const ended = runHook(world, "claude", event);
  await untilActivity(extension, ({ state, canWake }) => state === "idle" && canWake);
  return { ended };
}
