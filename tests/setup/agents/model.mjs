// A scripted model that speaks Anthropic's Messages API and OpenAI's Responses API.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { until } from "../../support/until.mjs";

/**
 * Listens on the Unix socket `path`. The test plays the model: `next()` gives the next request of
 * the conversation, and the test answers it with `say(text)` or `call(tool, input)`.
 */
export async function startModel(path) {
  const waiting = [];
  let count = 0;
  const server = createServer(async (request, response) => {
    const api = APIS[request.url.split("?")[0]];
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const at = performance.now();
    const body = await json(request);
    const id = `id_${++count}`;
    const answer = (events) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join(""));
    };
    const say = (text) => answer(api.say(id, text));
    // Clients also ask for titles and suggestions.
    if (api.isAside(body)) return say("{}");
    const call = (tool, input = {}) => answer(api.call(id, tool, input));
    waiting.push({ at, body, latest: JSON.stringify(api.latest(body)), say, call });
  });
  await once(server.listen(path), "listening");
  return {
    waiting,
    next: () => until(() => waiting.shift(), "a request to the model"),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

const after = (items, isModels) => items.slice(items.findLastIndex(isModels) + 1);

function message(id, block, delta, stop_reason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const start = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  return [
    { type: "message_start", message: start },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

const responseOf = (id, item) => [
  { type: "response.created", response: { id } },
  { type: "response.output_item.done", item },
  { type: "response.completed", response: { id } },
];

const APIS = {
  "/v1/messages": {
    isAside: ({ tools }) => !tools?.length,
    latest: ({ messages }) => after(messages, ({ role }) => role === "assistant"),
    say: (id, text) =>
      message(id, { type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
    call: (id, name, input) =>
      message(
        id,
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
        "tool_use",
      ),
  },
  "/v1/responses": {
    isAside: ({ text }) => Boolean(text?.format),
    latest: ({ input }) =>
      after(input, ({ role, type }) => role === "assistant" || type?.endsWith("_call")),
    say: (id, text) =>
      responseOf(id, {
        id,
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", text }],
      }),
    call(call_id, tool, input) {
      const [, namespace, name = tool] = /^(mcp__.+)__(.+)$/.exec(tool) ?? [];
      const item =
        typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", namespace, arguments: JSON.stringify(input) };
      return responseOf(call_id, { ...item, call_id, name });
    },
  },
};
