import assert from "node:assert/strict";
import { test } from "node:test";
import { startWorld } from "../support/index.mjs";

const CSS = `* { box-sizing: border-box }
  .pay { padding: 8px 16px; color: rgb(1, 2, 3) }
  .other { color: red }
  @media (min-width: 600px) { .pay { font-size: 20px } }
  @supports (color: no-such-colour) { .pay { color: red } }
  @media print { .pay { display: none } }
  form { padding: 40px; & > .pay { border-radius: 6px } }`;

const PAGE = `<!doctype html><title>Checkout</title><link rel="stylesheet" href="/shop.css?v=7">
  <form id="form" action="/pay?session=hidden-1">
    <label>Password <input id="password" type="password" value="hidden-2"></label>
    <input type="hidden" name="csrf" value="hidden-3">
    <textarea>hidden-4</textarea>
    <button class="pay" type="button" data-token="hidden-5"><span aria-hidden="true">→</span> Pay the bill</button>
  </form>`;

async function start(t, pages = {}) {
  const world = await startWorld(t);
  const origin = await world.serve({ "/": PAGE, "/shop.css": CSS, "/favicon.ico": "", ...pages });
  const agent = await world.agent();
  const tab = await (await world.browser()).annotate(origin);
  async function send(selector) {
    await tab.comment(selector, "Look");
    await tab.submit();
    return (await agent.call("watch_annotations", { detail: "full" })).annotations[0];
  }
  return { world, origin, agent, tab, send };
}

test("a full note has the rules that apply, the styles, the role and the name", async (t) => {
  const { send } = await start(t);
  const note = await send(".pay");
  assert.deepEqual(note.rules, [
    {
      selector: ".pay",
      declarations: "padding: 8px 16px; color: rgb(1, 2, 3);",
      file: "/shop.css",
    },
    {
      selector: ".pay",
      declarations: "font-size: 20px;",
      condition: "(min-width: 600px)",
      file: "/shop.css",
    },
    { selector: ":is(form) > .pay", declarations: "border-radius: 6px;", file: "/shop.css" },
  ]);
  assert.match(note.styles, /font-size: 20px; .*padding: 8px 16px; /);
  assert.deepEqual([note.role, note.accessibleName], ["button", "Pay the bill"]);
  assert.equal(
    note.html,
    `<button class="pay" type="button"><span aria-hidden="true">→</span> Pay the bill</button>`,
  );
});

test("a form's excerpt has neither its values nor the secrets in its address", async (t) => {
  const { tab, send } = await start(t);
  await tab.page.addStyleTag({ content: "form { padding-bottom: 300px }" });
  const { html } = await send("#form");
  assert.match(
    html,
    /^<form id="form" action="\/pay\?session=…">.*<input id="password" type="password">/,
  );
  assert.doesNotMatch(html, /hidden-\d/);
});

test("errors and failed requests since the overlay opened arrive without secrets", async (t) => {
  const { origin, tab, send } = await start(t);
  await tab.page.evaluate(async () => {
    console.error(
      "No %s at %s",
      "cart",
      "https://ada:hidden-1@api.test/cart?key=hidden-2#hidden-3",
    );
    console.error("Refused Bearer hidden-4", { password: "hidden-5" });
    console.error("Failed:", JSON.stringify({ cardNumber: "4242424242424242", cvv: "123", n: 2 }));
    console.error("Sent Authorization: Basic aGlkZGVu== and 4242 4242 4242 4242");
    console.error("Try cb?code=abc /Items(1)?sig=abc /in?s3cr3t /to/Xk39fQ7a-Lm2PzR8vT4-nB6yWc1");
    setTimeout(() => null.total);
    void Promise.reject(new RangeError("Too many"));
    await (await fetch("/reset/9f8e7d6c5b4a39281706f5e4d3c2b1a0?token=hidden-6")).text();
  });
  const note = await send(".pay");
  assert.deepEqual(note.console.toSorted(), [
    `HTTP 404: ${origin}/reset/…?token=…`,
    "Uncaught TypeError: Cannot read properties of null (reading 'total')",
    "Unhandled rejection: RangeError: Too many",
    'console.error: Failed: {"cardNumber":"…","cvv":"…","n":2}',
    "console.error: No cart at https://api.test/cart?key=…",
    "console.error: Refused Bearer … {…}",
    "console.error: Sent Authorization: … and …",
    "console.error: Try cb?code=… /Items(1)?sig=… /in?… /to/…",
  ]);
});

test("debug data that is broken, or names another origin, costs neither the note nor a request", async (t) => {
  const { world, tab, send } = await start(t);
  const requests = [];
  const other = await world.serve((request, response) =>
    response.end(void requests.push(request.url)),
  );
  await tab.page.evaluate((origin) => {
    const owner = { type: { name: "\ud800" }, _debugSource: { fileName: 7, lineNumber: -1.5 } };
    owner._debugOwner = owner;
    const stack = `Error\n at jsx (${origin}/a.js:1:1)\n at App (${origin}/app.js:1:1)`;
    document.querySelector(".pay").__reactFiber$1 = { _debugStack: { stack }, _debugOwner: owner };
  }, other);
  const note = await send(".pay");
  assert.deepEqual([note.comment, note.source, requests], ["Look", undefined, []]);
});

test("the classes that a caller adds to a long list reach the agent, and verify names them", async (t) => {
  const shared = Array.from({ length: 60 }, (_, number) => `base-${number}`).join(" ");
  const page = `<!doctype html><button class="${shared} md:px-4">Pay</button>`;
  const { agent, tab, send } = await start(t, { "/": page });
  const note = await send("button");
  assert.equal(note.classes.at(-1), "md:px-4");
  assert.match(note.html, /^<button class="… base-\d+ .* md:px-4">/);
  await tab.page.$eval("button", (button) => button.classList.replace("md:px-4", "md:px-8"));
  const { changes } = await agent.call("verify", { annotationId: note.id });
  assert.deepEqual(
    changes.map(({ property, from, to }) => [property, from, to]),
    [["class", "… md:px-4", "… md:px-8"]],
  );
});
