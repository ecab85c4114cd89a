// Runs in the page: marks elements, edits copies of the page, and looks for each element again.

import { describe, nameOf } from "../../extension/src/page/describe.ts";
import { find } from "../../extension/src/page/find.ts";
import { isShown } from "../../extension/src/page/tree.ts";
import { editsWith } from "./edits.js";

/** mulberry32 */
function seeded(seed) {
  return () => {
    let t = (seed = (seed + 0x6d2b79f5) | 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

const everything = (body) => [...body.querySelectorAll("*")];

/** What a person points at: words, controls, pictures, rows and cards. */
function isMarkable(element) {
  const { width, height } = element.getBoundingClientRect();
  const hasWords = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const isThing = element.matches("a, button, input, select, textarea, img, svg, tr, li, .card");
  return (hasWords || isThing) && width >= 4 && height >= 4 && isShown(element);
}

/** The first match on id, then path, then content hash. */
function chain({ fallbackSelectors, tagName }) {
  for (const { type, value } of fallbackSelectors) {
    const sameText = (other) => other.textContent.trim().startsWith(value.replace(/-\w+$/, ""));
    const found =
      type === "contentHash"
        ? [...document.querySelectorAll(tagName)].find(
            (other) => sameText(other) && nameOf(other).contentHash === value,
          )
        : document.querySelector(value);
    if (found) return found;
  }
  return null;
}

function outcome(found, wanted) {
  if (found === wanted) return "right";
  return found ? "wrong" : "missed";
}

/** Each edit is tried `rounds` times, on elements that it applies to. */
globalThis.runTrials = async (seed, rounds) => {
  const random = seeded(seed);
  const original = document.body;
  const elements = everything(original);
  const markable = elements.filter(isMarkable);
  const shown = elements.map(isShown);
  const trials = [];
  for (const [edit, apply] of Object.entries(editsWith(random))) {
    for (let made = 0, tried = 0; made < rounds && tried < rounds * 10; tried++) {
      const element = markable[Math.floor(random() * markable.length)];
      const body = original.cloneNode(true);
      const copies = everything(body);
      copies.forEach((copy, index) => shown[index] && (copy.dataset.shown = "yes"));
      const wanted = apply(copies[elements.indexOf(element)]);
      if (wanted === undefined) continue;
      trials.push({ edit, body, wanted, marked: describe(element) });
      made++;
    }
  }
  const results = [];
  for (const { edit, body, wanted, marked } of trials) {
    await Promise.resolve((document.body = body));
    const found = find(marked)?.element ?? null;
    const matcher = outcome(found, wanted);
    const details = matcher !== "right" && [
      marked,
      ...[wanted, found].map((each) => each && describe(each)),
    ];
    results.push({
      edit,
      isDeletion: !wanted,
      matcher,
      chain: outcome(chain(marked), wanted),
      details: details && details.map((each) => each && JSON.parse(each.anchor).target),
    });
  }
  return results;
};
