// The edits. Each leaves a sign that can be read off the page without the product: a colour, new
// words, or words that are missing.

export const COLOR = { hex: "#c91771", rgb: "rgb(201, 23, 113)" };

const isVue = ({ file }) => file.endsWith(".vue");
const replacing = (tag, markup) => [tag.file, tag.markup, markup];
const opening = (tag, added) => tag.markup.replace(`<${tag.tag}`, `<${tag.tag} ${added}`);
const holding = ({ tag, attributes }, content) => `<${tag}${attributes}>${content}</${tag}>`;

export const labelled = (tag, index) => replacing(tag, opening(tag, `data-label="${index}"`));

function restyle(tag, more = {}) {
  const style = { color: COLOR.hex, ...more };
  const added = isVue(tag)
    ? `:style='${JSON.stringify(style)}'`
    : `style={${JSON.stringify(style)}}`;
  return { replace: replacing(tag, opening(tag, added)), sign: { colored: tag.text } };
}

function reword(tag, text = `${tag.text.replace(/\w+\W*$/, "")}Quokka`) {
  return { replace: replacing(tag, holding(tag, text)), sign: { present: text } };
}

const remove = (tag) => ({
  replace: replacing(tag, isVue(tag) ? "" : "<></>"),
  sign: { absent: tag.text },
});

const enlarge = (tag) => restyle(tag, { fontSize: "22px", padding: "12px" });
const comment = (tag) => [tag.file, "", isVue(tag) ? "\n<!-- A note. -->\n" : "\n// A note.\n"];

/** A second edit, to another element. */
const harm = (other, pick) => pick([restyle, (tag) => reword(tag, "Wombat"), remove])(other);

/**
 * By kind: `truth` is the right verdict if the edit takes effect. `fix` is to the marked element,
 * `side` to others, and `replace` has no sign.
 */
export const EDITS = {
  reword: ({ marked }) => ({ truth: "changed", fix: reword(marked) }),
  restyle: ({ marked, pick }) => ({ truth: "changed", fix: pick([restyle, enlarge])(marked) }),
  "restyle inside": ({ marked }) => ({ truth: "changed", fix: restyle(marked), marksParent: true }),
  delete: ({ marked }) => ({ truth: "gone", fix: remove(marked) }),
  "no-op": ({ marked, pick }) => ({
    truth: "unchanged",
    replace: pick([comment(marked), replacing(marked, opening(marked, 'data-note="1"'))]),
  }),
  "wrong element": ({ other }) => ({ truth: "unchanged", side: restyle(other) }),
  "syntax error": ({ marked }) => ({
    truth: "broken",
    replace: replacing(marked, marked.markup.replace(/<\/\w+>$/, "")),
  }),
  crash: ({ marked }) => ({
    truth: "broken",
    replace: replacing(
      marked,
      holding(marked, isVue(marked) ? "{{ [][0].name }}" : "{[][0].name}"),
    ),
  }),
  "side effect": ({ marked, other, pick }) => ({
    truth: "changed",
    fix: pick([reword, enlarge])(marked),
    side: harm(other, pick),
  }),
  "side effect on another page": ({ marked, elsewhere, pick }) => ({
    truth: "changed",
    fix: reword(marked),
    side: { ...harm(elsewhere.other, pick), route: elsewhere.route },
  }),
  "shared style": ({ marked, app, pick }) => {
    const { file, from, to } = pick(app.shared);
    const replace = [file, from, to.replace("COLOR", COLOR.hex)];
    return { truth: "changed", fix: reword(marked), side: { replace, sign: { colored: "" } } };
  },
};

/** Runs in the page. The words of each element that is shown and has some, with their colour and label. */
export function shownTexts() {
  const texts = [];
  for (const element of document.body.querySelectorAll("*")) {
    const nodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    const text = nodes
      .map((node) => node.data)
      .join("")
      .replace(/\s+/g, " ")
      .trim();
    const { width, height } = element.getBoundingClientRect();
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (text && isShown && width > 1 && height > 1)
      texts.push({
        text,
        color: getComputedStyle(element).color,
        label: element.closest("[data-label]")?.dataset.label,
      });
  }
  return texts;
}

/** Whether a page's texts show a sign. An empty `colored` stands for any but the `marked` words. */
export function shows(texts, { colored, present, absent }, marked) {
  if (present) return texts.some(({ text }) => text === present);
  if (absent) return texts.length > 0 && !texts.some(({ text }) => text === absent);
  const isMeant = (text) => (colored ? text === colored : text !== marked);
  return texts.some(({ text, color }) => color === COLOR.rgb && isMeant(text));
}

/** Whether an entry of `alsoChanged` tells of a sign. */
export function tellsOf({ changes, text, count }, { colored, present, absent }) {
  const isStartOf = (whole, part) => !!part && whole.startsWith(part.replace(/…$/, ""));
  return changes.some(({ property, from, to }) => {
    if (colored !== undefined)
      return to === COLOR.rgb && (!colored || count > 1 || isStartOf(colored, text));
    return present ? isStartOf(present, to) : property === "removed" && isStartOf(absent, from);
  });
}
