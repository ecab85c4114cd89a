// Adds up the outcomes of run.mjs.

import { median } from "../peers/measure.mjs";

/** The other verdicts claim nothing about the element. */
const CLAIMS = ["unchanged", "changed", "gone"];

function tally(all) {
  const outcomes = all.filter(({ isSkipped }) => !isSkipped);
  const count = (isCounted) => outcomes.filter(isCounted).length;
  const wrong = outcomes.filter(({ truth, result }) => result.verdict !== truth);
  const falseVerdicts = wrong.filter(({ result }) => CLAIMS.includes(result.verdict)).length;
  return {
    edits: outcomes.length,
    skipped: all.length - outcomes.length,
    right: outcomes.length - wrong.length,
    falseVerdicts,
    noVerdict: wrong.length - falseVerdicts,
    sideEffects: count(({ hasSideEffect }) => hasSideEffect),
    reported: count(({ hasSideEffect, isReported }) => hasSideEffect && isReported),
    falseAlarms: count(
      ({ falseAlarms, truth, result }) =>
        falseAlarms > 0 || (result.verdict === "broken" && truth !== "broken"),
    ),
    medianMs: median(outcomes.map(({ ms }) => ms)),
  };
}

export function printScore(outcomes) {
  const rows = {};
  for (const nameOf of [
    ({ kind }) => kind,
    ({ app }) => app,
    ({ isHidden }) => (isHidden ? "hidden" : "in view"),
  ])
    for (const name of new Set(outcomes.map(nameOf)))
      rows[name] = tally(outcomes.filter((outcome) => nameOf(outcome) === name));
  console.table({ ...rows, all: tally(outcomes) });
}
