// Compares a note's locations with a case's labels.

const spell = (place) => (place ? `${place.file}:${place.line ?? "?"}` : "none");

/** A label is `file:line` or `file:first-last`, and `|` separates answers that are equally right. */
function isIn(label, place) {
  return label.split("|").some((answer) => {
    const [, file, first, last = first] = /^(.*):(\d+)(?:-(\d+))?$/.exec(answer);
    return place?.file === file && place.line >= Number(first) && place.line <= Number(last);
  });
}

/**
 * A `source` that misses is on the way if the labelled line is its `definedAt` or among its
 * `components`. Any other stated line that misses counts as false.
 */
export function judge({ name, restyle, words }, note = {}) {
  const { source, textAt, briefBytes } = note;
  const isRight = isIn(restyle, source);
  const others = [source?.definedAt, ...(source?.components ?? [])];
  const isOnTheWay = others.some((place) => isIn(restyle, place));
  const hasWords = words && isIn(words, textAt ?? source);
  const isFalse =
    Boolean(source?.line && !isRight && !isOnTheWay) || Boolean(words && textAt && !hasWords);
  const verdict = isFalse ? "FALSE" : isRight && hasWords !== false ? "right" : "miss";
  const report = [
    `${verdict.padEnd(11)} ${name}: ${spell(source)}`,
    textAt && `, words at ${spell(textAt)}`,
    !isRight && `\n            source should be ${restyle}`,
    hasWords === false && `\n            words should be ${words}`,
  ];
  const isUnlabelled = Boolean(textAt && !words);
  return {
    isRight,
    hasWords,
    isFalse,
    isUnlabelled,
    briefBytes,
    report: report.filter(Boolean).join(""),
  };
}

export function summary(results) {
  const count = (field, value = true) => results.filter((one) => one[field] === value).length;
  const sizes = results.flatMap(({ briefBytes }) => briefBytes ?? []).toSorted((a, b) => a - b);
  return [
    `source ${count("isRight")} of ${results.length}`,
    `words ${count("hasWords")} of ${count("hasWords") + count("hasWords", false)}`,
    `false lines ${count("isFalse")}`,
    `textAt with no label to check it ${count("isUnlabelled")}`,
    `median brief note ${sizes[sizes.length >> 1]} bytes`,
  ].join(", ");
}
