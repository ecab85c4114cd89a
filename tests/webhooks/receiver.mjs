import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { until } from "../support/index.mjs";

/** A receiver on loopback. `answer(response, count, request)` may leave a request hanging. */
export async function startReceiver(world, answer = (response) => response.end()) {
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { headers, url } = incoming;
    const request = { headers, url, id: headers["webhook-id"], at: Date.now() };
    request.body = await text(incoming);
    /** The body, if the official library accepts its signature. */
    request.verified = () => new Webhook(secret).verify(request.body, headers);
    answer(response, requests.push(request), request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/hooks/private-token`,
    secret,
    requests,
    gets: (count) => until(() => requests.length >= count && requests, `${count} requests`),
  };
}

/** Answers with these statuses in turn, and with the last from then on. */
export const statuses =
  (...codes) =>
  (response, count) =>
    response.writeHead(codes[count - 1] ?? codes.at(-1), { location: "/moved" }).end();

/** The settings for one destination. */
export function table({ url, secret }, more = {}) {
  const settings = Object.entries({ url, secret, backoff_seconds: 0.02, ...more });
  const lines = settings.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`);
  return `[[webhooks]]\n${lines.join("")}`;
}

export function configure(world, ...tables) {
  mkdirSync(world.home, { recursive: true });
  writeFileSync(join(world.home, "settings.toml"), tables.join("\n"));
}

/** `doctor`'s check of each destination, as the status page gets it. */
export const webhookChecks = async (extension) =>
  (await extension.call("diagnose")).filter(({ name }) => name === "Webhook");

/** Waits until no delivery is queued for any destination, and gives their checks. */
export const settled = (extension) =>
  until(async () => {
    const checks = await webhookChecks(extension);
    return checks.every(({ finding }) => /\b0 waiting\)$/.test(finding)) && checks;
  });
