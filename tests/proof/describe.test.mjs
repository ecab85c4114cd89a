import assert from "node:assert/strict";
import { test } from "node:test";
import { usePageCode } from "./workbench.mjs";

const inPage = usePageCode();

test("a selector prefers test ids, then stable ids, and skips generated names", async () => {
  const html = `<button id="save" data-testid="save-all"></button><button id="undo" class="x"></button>
    <button id=":r1:" class="css-1x2y3z sc-fjdhpX Card_root__a1B2c px-4 buy"></button>
    <nav><button id="radix-7" class="kQzXbf"></button></nav>`;
  const selectors = await inPage(html, ({ selectorOf }) =>
    [...document.querySelectorAll("button")].map(selectorOf),
  );
  assert.deepEqual(selectors, ['[data-testid="save-all"]', "#undo", "button.buy", "nav button"]);
});

test("names that people write are not taken for generated ones", async () => {
  const names = [
    "mainNav",
    "card__title",
    "col-md-6",
    "MuiButton-root",
    "h1",
    "step2",
    "userID",
    "oauth2Login",
  ];
  const refused = await inPage(
    "",
    (api, all) => all.filter((name) => !api.isStableId(name) || !api.isStableClass(name)),
    names,
  );
  assert.deepEqual(refused, []);
});

test("on seeded random pages, every selector and path names its element and no other", async () => {
  const wrong = await inPage("<main></main><iframe srcdoc='<p><b></b><b></b>'></iframe>", (api) => {
    let seed = 1;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const all = [...api.$("iframe").contentDocument.querySelectorAll("*")];
    const parents = [api.$("main")];
    for (let count = 0; count < 400; count++) {
      const element = document.createElement(pick(["div", "div", "span", "form", "input", "x:y"]));
      const name = pick(["id", "class", "class", "name", "data-testid", "title"]);
      element.setAttribute(
        name,
        pick(["a", "a b", "1st", 'q"\\', "a >>> b", "é", "id", "className"]),
      );
      pick(parents).append(element);
      all.push(element);
      const canHost = element.localName === "div" && pick([true, false, false, false]);
      parents.push(canHost ? element.attachShadow({ mode: "open" }) : element);
    }
    return all.flatMap((element) =>
      [api.selectorOf(element), api.cssPathOf(element)].filter(
        (selector) =>
          api.resolve(selector) !== element ||
          element.getRootNode().querySelectorAll(selector.split(" >>> ").at(-1)).length !== 1,
      ),
    );
  });
  assert.deepEqual(wrong, []);
});

test("a form whose fields shadow its properties is still described and found", async () => {
  const fields = ["id", "name", "action", "children", "classList", "labels", "title", "shadowRoot"];
  const html = `<form class="order">${fields.map((name) => `<input name="${name}">`).join("")}<button>Send</button></form>`;
  const found = await inPage(html, ({ $, describe, find }) =>
    ["form", "button"].map((tag) => find(describe($(tag))).element === $(tag)),
  );
  assert.deepEqual(found, [true, true]);
});

test("the fallbacks are the id, the path and the content hash", async () => {
  const text = `${"x".repeat(39)}é😀 and more`;
  const name = await inPage(`<div id="app"><p></p><p id="note"> ${text} </p></div>`, (api) =>
    api.nameOf(api.$("#note")),
  );
  const hash = text
    .split("")
    .reduce((sum, unit) => (sum * 33n + BigInt(unit.charCodeAt(0))) % 2n ** 32n, 5381n);
  assert.equal(name.contentHash, `${"x".repeat(39)}é-${hash.toString(16)}`);
  assert.deepEqual(name.fallbackSelectors, [
    { type: "id", value: "#note" },
    { type: "cssPath", value: "#app > p:nth-of-type(2)" },
    { type: "contentHash", value: name.contentHash },
  ]);
});

test("no description holds a password, a card number or a one-time code", async () => {
  const html = `<form><input type="password" value="SECRET1" data-value="SECRET2">
    <input autocomplete="cc-number" value="SECRET3"><input name="cardNumber" value="SECRET4">
    <textarea autocomplete="one-time-code">SECRET5</textarea><input type="hidden" value="SECRET6">
    <select autocomplete="cc-exp-month"><option selected value="SECRET7">SECRET8</select>
    <label>Security code <input value="SECRET9"></label><input type="text" name="pass" value="SECRET0">
    <input name="city" placeholder="Oslo"></form>`;
  const all = await inPage(html, ({ describe }) =>
    JSON.stringify([...document.querySelectorAll("body, form, form > *, input")].map(describe)),
  );
  assert.doesNotMatch(all, /secret\d/i);
  assert.match(all, /Oslo/);
});

test("a revealed password and the boxes of a split code are secret fields", async () => {
  const html = `<input name="pass"><input id="userPass"><input maxlength="1"><input name="passenger">`;
  const secret = await inPage(html, ({ isSecret }) =>
    [...document.querySelectorAll("input")].map(isSecret),
  );
  assert.deepEqual(secret, [true, true, true, false]);
});

const signedLink = (token) => `<a href="/files?sig=${token}" target="_blank" data-session="${token}"
  style="background: url('a(1).png?sig=${token}')">Files</a>`;

test("a snapshot holds no token, and so is the same after they rotate", async () => {
  const snapshotWith = (token) =>
    inPage(
      "<body>",
      ({ $, describe }, html) => {
        document.body.innerHTML = html;
        return describe($("a")).snapshot;
      },
      signedLink(token),
    );
  const first = await snapshotWith("SECRET1");
  assert.deepEqual(await snapshotWith("SECRET2"), first);
  assert.equal(first.attributes.target, "_blank");
  assert.match(first.attributes.href, /^\/files/);
  assert.match(first.styles["background-image"], /a\(1\)\.png/);
});

const CARDS = ["Basic", "Pro", "Team"]
  .map((plan) => `<div class="card"><h2>${plan}</h2><a class="buy">Buy</a></div>`)
  .join("");

test("a look-alike is told by its card, and one with words of its own needs none", async () => {
  const within = await inPage(CARDS, ({ $, describe }) =>
    [".card + .card a", "h2"].map((each) => describe($(each)).within),
  );
  assert.deepEqual(within, ["Pro", undefined]);
});

test("all like it are those of its kind, and a cell's are its column", async () => {
  const html = `${CARDS}<a class="help">Help</a><a class="buy" hidden></a>
    <table><tr><td>a<td>1<tr class="odd"><td>b<td>2</table>`;
  const texts = await inPage(html, ({ $, lookAlikes, runToEnd }) =>
    [".buy", "td + td", "tr"].map((each) =>
      runToEnd(lookAlikes($(each))).map((other) => other.textContent),
    ),
  );
  assert.deepEqual(texts, [
    ["Buy", "Buy", "Buy"],
    ["1", "2"],
    ["a1", "b2"],
  ]);
});

test("rectangles are in the top viewport, through nested and scaled frames", async () => {
  const frame = (inner, style) =>
    `<body style="margin: 0"><iframe style="border: 2px solid; transform-origin: 0 0; ${style}" srcdoc="${inner.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"></iframe>`;
  const target = `<body style="margin: 10px"><p style="margin: 0; width: 40px; height: 20px">`;
  const html = frame(frame(target, "padding: 8px"), "margin: 100px; transform: scale(.5)");
  const rect = await inPage(
    html,
    ({ describe, resolve }) => describe(resolve("iframe >>> iframe >>> p")).rect,
  );
  assert.deepEqual(rect, { x: 111, y: 111, w: 20, h: 10 });
});

test("the overlay's own host is not part of the page", async () => {
  const html = "<div>Page<annotation-overlay>Ours</annotation-overlay></div>";
  const seen = await inPage(html, (api) => [
    api.childrenOf(api.$("div")).length,
    api.resolve("annotation-overlay"),
    api.nameOf(api.$("div")).elementText,
  ]);
  assert.deepEqual(seen, [0, null, "Page"]);
});
