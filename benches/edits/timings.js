// Runs in the page: times the matcher on a table of 10,000 elements.

import { describe } from "../../extension/src/page/describe.ts";
import { find, findAll } from "../../extension/src/page/find.ts";

const NAMES = "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kai".split(" ");
const ROWS = 1000;

const row = (n, action) =>
  `<tr><td><a href="/orders/${n}">Order ${1000 + n}</a></td><td>${NAMES[n % 11]} ${NAMES[n % 7]}son</td>
   <td><span class="badge">${n % 3 ? "Paid" : "Pending"}</span></td><td>$${(n * 37) % 500}</td>
   <td><button class="${action}"><i></i>${action}</button></td></tr>`;

const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** After the fix, each button has new words and a new class, and the rows are in another order. */
async function render(isFixed) {
  const numbers = Array.from({ length: ROWS }, (_, at) => (isFixed ? (at * 7) % ROWS : at));
  const rows = numbers.map((n) => row(n, isFixed ? "Remove" : "Delete"));
  document.body.innerHTML = `<h1>Orders</h1><table>${rows.join("")}</table>`;
  await frame();
}

const buttonOf = (n) => document.querySelector(`tr:has([href="/orders/${n}"]) button`);

async function medianMs(inputs, work) {
  const times = [];
  for (const input of inputs) {
    await frame();
    const start = performance.now();
    work(input);
    times.push(performance.now() - start);
  }
  return times.toSorted((one, other) => one - other)[times.length >> 1];
}

export async function measure() {
  await render(false);
  const numbers = Array.from({ length: 200 }, (_, at) => at * 5);
  const buttons = numbers.map(buttonOf);
  const describeMs = await medianMs(buttons.slice(90, 111), describe);
  const marked = buttons.map(describe);

  await render(true);
  const findMs = await medianMs(marked.slice(90, 111), find);

  await render(true);
  const start = performance.now();
  const found = await findAll(marked);
  const pinsMs = performance.now() - start;
  const pinsRight = numbers.filter((n, at) => found[at]?.element === buttonOf(n)).length;
  const anchorBytes = marked[100].anchor.length;
  return {
    elements: document.body.querySelectorAll("*").length,
    describeMs,
    findMs,
    pinsRight,
    pinsMs,
    anchorBytes,
  };
}
