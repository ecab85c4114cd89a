// In each pair of pages, `data-it` marks the element, and is taken off before the matcher looks.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { usePageCode } from "./workbench.mjs";

const inPage = usePageCode();

function outcomeOf(api, [before, after]) {
  const show = (html) => {
    document.body.setHTMLUnsafe(html);
    const element = api
      .roots()
      .map((root) => root.querySelector("[data-it]"))
      .find(Boolean);
    element?.removeAttribute("data-it");
    return element;
  };
  const marked = api.describe(show(before));
  const wanted = show(after);
  const found = api.find(marked)?.element;
  return found === wanted ? "right" : (found?.outerHTML.slice(0, 200) ?? "gone");
}

const page = (middle) => `<header><a href="/">Shop</a> <a href="/help">Help</a></header>
  <main><h1>Your basket</h1><p>Two items, ready to ship.</p>${middle}<a href="/back">Keep shopping</a></main>
  <footer><a href="/help">Help</a> <button class="btn">Subscribe</button></footer>`;
const PAY = page(
  `<button class="btn pay" data-it>Pay now</button><button class="btn">Save for later</button>`,
);
const rows = (
  numbers,
  it,
  cell = (n, mark) => `<td>Order ${n}<td>Paid<td><button ${mark}>Delete</button>`,
) => `<table>${numbers.map((n) => `<tr>${cell(n, n === it ? "data-it" : "")}`).join("")}</table>`;
const range = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const ORDERS = range(1000, 500);
const numberCell = (n, mark) => `<td ${mark}>Order ${n}<td>Paid`;
const dated = (date) => (n, mark) =>
  `<td>Order ${n}<td>${date(n)}<td><button ${mark}>Delete</button>`;
const todos = (titles, it) =>
  `<ul>${titles.map((title) => `<li><input type="checkbox" ${title === it ? "data-it" : ""}><label>${title}</label>`).join("")}</ul>`;
const plans = (...cards) =>
  `<h1>Plans</h1><div>${cards.map(([title, body, more = ""]) => `<div class="card"><h2 ${title.includes("*") ? "data-it" : ""}>${title.replace("*", "")}</h2><p>${body}</p>${more}<button>Choose</button></div>`).join("")}</div>`;
const [SOLO, TEAM, FIRM] = [
  ["Solo", "One seat"],
  ["Team", "Ten people"],
  ["Firm*", "Your whole office"],
];
const shadowed = (html) => `<x-app><template shadowrootmode="open">${html}</template></x-app>`;

const CASES = {
  "new text": [PAY, PAY.replace("Pay now", "Check out")],
  "new text that another button has too": [PAY, PAY.replace("Pay now", "Subscribe")],
  "new classes": [PAY, PAY.replace("btn pay", "rounded bg-black")],
  "another tag": [
    PAY,
    PAY.replace(/<button( class="btn pay" data-it>Pay now)<\/button>/, "<a$1</a>"),
  ],
  "a new wrapper": [PAY, PAY.replace(/<button class="btn pay".*?<\/button>/, "<div>$&</div>")],
  "a move": [PAY, PAY.replace(/(<h1>.*)(<button class="btn pay".*?<\/button>)/, "$2$1")],
  "text that became an icon": [
    PAY,
    PAY.replace(">Pay now<", ' aria-label="Pay now"><svg width=9 height=9></svg><'),
  ],
  "a regenerated page": [
    PAY,
    `<div class="css-a1b2c3"><nav><a href="/">Shop</a></nav><section><h2>Basket</h2><div>
      <button class="css-9z8y7x">Save for later</button><button class="css-4q5w6e" data-it>Pay now</button></div></section></div>`,
  ],
  "a change inside a shadow root": [shadowed(PAY), shadowed(PAY.replace("Pay now", "Check out"))],
  "a reordered table": [rows(ORDERS, 1250), rows(ORDERS.toReversed(), 1250)],
  "a new date format in every row": [
    rows(
      ORDERS,
      1250,
      dated((n) => `2026-03-${(n % 28) + 1}`),
    ),
    rows(
      ORDERS.slice(3),
      1250,
      dated((n) => `March ${(n % 28) + 1}th`),
    ),
  ],
  "a renamed row": [rows(ORDERS, 1250), rows(ORDERS, 1250).replace("Order 1250", "Gift box")],
  "a row with the same button added after the last": [
    rows(range(1000, 10), 1009),
    rows(range(1000, 11), 1009),
  ],
  "new text in the last row": [
    rows(range(1000, 10), 1009),
    rows(range(1000, 10), 1009).replace("data-it>Delete", "data-it>Remove"),
  ],
  "a todo above it deleted": [
    todos(["Milk", "Eggs", "Tea"], "Eggs"),
    todos(["Eggs", "Tea"], "Eggs"),
  ],
  "all new words in a card between two others": [
    plans(SOLO, FIRM, TEAM),
    plans(SOLO, ["Scale*", "Grows with you"], TEAM),
  ],
  "all new words in the last card, which keeps its picture": [
    plans(SOLO, TEAM, [...FIRM, '<img src="firm.png">']),
    plans(SOLO, TEAM, ["Scale*", "Grows with you", '<img src="firm.png">']),
  ],
  "small changes to each text of the last card": [
    plans(SOLO, TEAM, FIRM),
    plans(SOLO, TEAM, ["Firms*", "Your whole office."]),
  ],
  "the last paragraph lost its bold": ["<b>today</b>", "today"].map(
    (word) => `<p>Free returns</p><p>Made by hand</p><p data-it>Ships ${word}</p>`,
  ),
  "all new words in the last card, which keeps its test id": [FIRM, ["Scale*", "Grows"]].map(
    (card) => plans(SOLO, TEAM, [...card, '<hr data-cy="firm">']),
  ),
  "text in Chinese": [
    todos(["买牛奶", "买鸡蛋", "泡茶"], "买鸡蛋"),
    todos(["泡茶", "买牛奶", "买鸡蛋"], "买鸡蛋"),
  ],
};

const DELETIONS = {
  "it was deleted": [PAY, page(`<button class="btn">Save for later</button>`)],
  "its twin in the footer is left": [
    PAY.replace(" data-it", "").replace('<a href="/help"', "$& data-it"),
    PAY.replace(" data-it", "").replace('<a href="/help">Help</a>', ""),
  ],
  "an icon like it slid into its place": [
    '<nav><a><i class="mail">&nbsp;</i></a><a data-it><i class="chat">&nbsp;</i></a><a><i class="call">&nbsp;</i></a></nav>',
    '<nav><a><i class="mail">&nbsp;</i></a><a><i class="call">&nbsp;</i></a></nav>',
  ],
  "its row was deleted": [rows(ORDERS, 1250), rows(ORDERS.toSpliced(250, 1))],
  "its row was deleted and the table sorted": [
    rows(ORDERS, 1250),
    rows(ORDERS.toSpliced(250, 1).toReversed()),
  ],
  "the last row was deleted and the next page's first took its place": [
    rows(range(1000, 10), 1009),
    rows([...range(1000, 9), 1010]),
  ],
  "that happened above a row that loads more": [
    rows(range(1000, 10), 1009),
    rows([...range(1000, 9), 1010]),
  ].map((html) => html.replace("</table>", "<tr><td colspan=3>Load more$&")),
  "the first row was deleted and a new one came in at the top": [
    rows(range(1000, 10), 1000),
    rows([999, ...range(1001, 9)]),
  ],
  "the last todo was deleted and another added": [
    todos(["Milk", "Eggs", "Tea"], "Tea"),
    todos(["Milk", "Eggs", "Jam"]),
  ],
  "a row with nothing in common took its row's place": [
    "<table><tr><td>Ada<td>Oslo<tr><td data-it>Ben<td>Lima<tr><td>Cleo<td>Rome</table>",
    "<table><tr><td>Ada<td>Oslo<tr><td>Gus<td>Kyiv<tr><td>Cleo<td>Rome</table>",
  ],
  "the table shows its next page": [rows(range(1000, 10), 1004), rows(range(1010, 10))],
  "a cell's table shows its next page": [
    rows(range(1000, 10), 1004, numberCell),
    rows(range(1010, 10), 0, numberCell),
  ],
  "its todo was deleted": [todos(["Milk", "Eggs", "Tea"], "Eggs"), todos(["Milk", "Tea"])],
  "its todo was deleted and another added": [
    todos(["Milk", "Eggs", "Tea"], "Eggs"),
    todos(["Milk", "Tea", "Jam"]),
  ],
  "the only todo was replaced by two others": [todos(["Eggs"], "Eggs"), todos(["Milk", "Tea"])],
  "its card was deleted and another added": [
    plans(SOLO, FIRM, TEAM),
    plans(SOLO, TEAM, ["Scale", "Grows with you"]),
  ],
  "the last card gave way to one with nothing of its own": [
    plans(SOLO, TEAM, FIRM),
    plans(SOLO, TEAM, ["Scale", "Grows with you"]),
  ],
  "the last row, marked as a whole, gave way to the next": [9, 10].map(
    (last) =>
      `<table>${[1, 2, 3, last].map((n) => `<tr ${n === 9 ? "data-it" : ""}><td>Name${n}<td>City${n}`).join("")}</table>`,
  ),
  "its card was deleted, and the next has its numbered id": [
    [SOLO, FIRM, TEAM],
    [SOLO, TEAM, ["Scale", "Grows with you"]],
  ].map((cards) => plans(...cards.map((card, at) => [...card, `<hr id="plan-${at}">`]))),
  "an error page stands in for the page": [
    PAY,
    "<h1>500</h1><pre>Cannot read properties of null</pre><button>Reload</button>",
  ],
};

for (const [edit, pages] of Object.entries(CASES)) {
  test(`an element is found after ${edit}`, async () => {
    assert.equal(await inPage("<body>", outcomeOf, pages), "right");
  });
}

for (const [edit, pages] of Object.entries(DELETIONS)) {
  test(`an element is gone when ${edit}`, async () => {
    assert.equal(await inPage("<body>", outcomeOf, pages), "right");
  });
}

test("the last card is followed when a hot update rewords it in place", async () => {
  const outcomes = await inPage(plans(SOLO, TEAM, FIRM), ({ $, describe, find, wasReplaced }) => {
    const title = $("[data-it]");
    const marked = describe(title);
    [title.textContent, title.nextSibling.textContent] = ["Scale", "Grows with you"];
    const isFollowed = find(marked).element === title;
    document.body.innerHTML += "";
    return [isFollowed, find(marked), wasReplaced(marked)];
  });
  assert.deepEqual(outcomes, [true, null, true]);
});

test("a card is gone when a framework fills its nodes with the next one's words", async () => {
  const found = await inPage(plans(SOLO, FIRM, TEAM), ({ $, describe, find }) => {
    const marked = describe($("[data-it]"));
    const words = ["Team", "Ten people", "Scale", "Grows with you"];
    for (const text of [...document.querySelectorAll("h2, p")].slice(2))
      text.textContent = words.shift();
    return find(marked);
  });
  assert.equal(found, null);
});

test("many are found at once, each in its own row", async () => {
  const texts = await inPage(rows(ORDERS), async ({ $, describe, findAll }) => {
    const marked = [...document.querySelectorAll("button")].slice(0, 50).map(describe);
    $("tbody").replaceChildren(...[...$("tbody").cloneNode(true).children].toReversed());
    return (await findAll(marked)).map(({ element }) => element.closest("tr").cells[0].textContent);
  });
  assert.deepEqual(
    texts,
    range(1000, 50).map((n) => `Order ${n}`),
  );
});

test("a row that was described in haste is still told from its neighbours", async () => {
  const outcomes = await inPage(rows(ORDERS), ({ $, describeQuickly, find, resolve }) => {
    const buttons = [...document.querySelectorAll("button")].slice(250, 252);
    const marked = buttons.map(describeQuickly);
    const isNamed = resolve(marked[0].selector) === buttons[0];
    buttons[0].closest("tr").remove();
    $("table").innerHTML += "";
    return [isNamed, ...marked.map((one) => find(one)?.element.closest("tr").cells[0].innerText)];
  });
  assert.deepEqual(outcomes, [true, undefined, "Order 1251"]);
});

test("a note with a damaged anchor falls back on its selector, without confidence", async () => {
  const confidences = await inPage(PAY, ({ $, describe, find }) =>
    [undefined, "{", "null", '{"target":{}}', 7].map(
      (anchor) => find({ ...describe($(".pay")), anchor }).confidence,
    ),
  );
  assert.deepEqual(confidences, [0, 0, 0, 0, 0]);
});

function refindQuote({ $, quoteOf, findQuote }, after) {
  const selected = new Range();
  selected.selectNodeContents($("u"));
  const quote = quoteOf(selected);
  document.body.innerHTML = after;
  const found = findQuote(quote, $("p"));
  return found && [found.toString(), found.startContainer.parentElement.localName];
}
const TEXT = "<p>The red door opens. Then the <u>red door</u> closes for the night.</p>";

test("a quote is told from its repeats by its context, across new markup", async () => {
  const after =
    "<p>New. The red door opens.\n Then the <b>red</b>\n door closes for the night.</p>";
  assert.deepEqual(await inPage(TEXT, refindQuote, after), ["red\n door", "b"]);
});

test("a reworded quote is found between its old neighbours, and not at its repeat", async () => {
  const after = TEXT.replace("red door</u>", "blue gate</u>");
  assert.deepEqual(await inPage(TEXT, refindQuote, after), ["blue gate", "u"]);
});

test("a quote whose passage is gone is not found", async () => {
  assert.equal(await inPage(TEXT, refindQuote, "<p>Closed today.</p><div>A red door</div>"), null);
});

test("the redesign benchmark scores any folder, and ends with its tally", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "anchoring-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const link = (text, at) => ({
    tag: "a",
    xpath: `/html[1]/a[${at}]`,
    box: [at * 90, 0, 80, 20],
    text,
  });
  const cases = [
    { before: link("Help", 1), answer: 1 },
    { before: link("Shop", 2), answer: 1 },
  ];
  writeFileSync(
    join(folder, "site.json"),
    JSON.stringify({ cases, after: [link("Shop", 1), link("Help", 2)] }),
  );
  const output = execFileSync(join(import.meta.dirname, "../../benches/anchoring"), [folder], {
    encoding: "utf8",
  });
  assert.equal(output.trim().split("\n").at(-1), '{"right":1,"wrong":1,"gone":0}');
});
