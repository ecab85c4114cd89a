// Edits of the kind that agents make. Each takes the marked element, in a copy of the page, and
// returns what should be found afterwards: an element, `null` for none, or `undefined` if the edit
// does not apply to it.

const WORDS = `quick start manage review team plan update latest view explore account details
  simple share create report today overview continue billing insight secure`.split(/\s+/);
const STYLES = "px-4 py-2 text-lg font-semibold rounded-xl shadow-md primary subtle compact".split(
  " ",
);
const OTHER_TAG = {
  a: "button",
  button: "a",
  div: "section",
  span: "strong",
  p: "div",
  i: "span",
  td: "th",
  th: "td",
  h1: "h2",
  h2: "h3",
  h3: "h4",
  h4: "h3",
  h5: "h4",
  h6: "h5",
};
/** These cannot be wrapped or moved away without breaking their parent. */
const BOUND = "li, tr, td, th, thead, tbody, tfoot, option";

/** At a list's end this can make the very page that a refill does, so it is scored apart. */
export const AMBIGUOUS = "every text of its item new";

export function editsWith(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const phrase = (count) => Array.from({ length: count }, () => pick(WORDS)).join(" ");
  const made = (tag, className) => Object.assign(document.createElement(tag), { className });
  const pageOf = (element) => element.closest("body");

  function textsIn(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) texts.push(walker.currentNode);
    return texts;
  }

  const kinOf = (element) =>
    [...element.parentElement.children].filter(
      (other) => other.tagName === element.tagName && other.classList[0] === element.classList[0],
    );

  /** The row, list entry or card that holds it. */
  function itemOf(element) {
    for (let at = element; at && at.tagName !== "BODY"; at = at.parentElement) {
      if (!at.matches("td, th") && kinOf(at).length > 1 && at.textContent.trim()) return at;
    }
  }

  function shuffle(items) {
    const slots = items.map((item) => item.parentNode.insertBefore(new Text(), item));
    const order = items.map((item) => [random(), item]).toSorted(([one], [other]) => one - other);
    order.forEach(([, item], index) => slots[index].replaceWith(item));
  }

  function wrap(element) {
    const wrapper = made("div", pick(STYLES));
    element.replaceWith(wrapper);
    wrapper.append(element);
  }

  function rewrite(text) {
    text.data = phrase(Math.min(12, text.data.trim().split(/\s+/).length));
  }

  /** A copy with its own ids and addresses, and new words in the texts that `isData` picks. */
  function anotherLike(item, isData) {
    const added = item.cloneNode(true);
    for (const each of [added, ...added.querySelectorAll("*")]) {
      each.removeAttribute("id");
      for (const name of ["href", "src"].filter((link) =>
        /\w/.test(each.getAttribute(link) ?? ""),
      )) {
        each.setAttribute(name, `new/${pick(WORDS)}`);
      }
    }
    textsIn(added).filter(isData).forEach(rewrite);
    return added;
  }

  /**
   * The next of a list's items: what they share, such as a button's words, stays. With only one
   * text of its own, it would be the very page that "new text" makes, so there is none then.
   */
  function nextAfter(item) {
    const isData = dataTestFor(item);
    return isData && anotherLike(item, isData);
  }

  /** Tells an item's own texts from those that its list shares, if it has two. */
  function dataTestFor(item) {
    const others = item ? kinOf(item).filter((other) => other !== item) : [];
    const shared = new Set(others.flatMap(textsIn).map(({ data }) => data.trim()));
    const isData = ({ data }) => !shared.has(data.trim());
    return others.length < 2 || textsIn(item).filter(isData).length < 2 ? undefined : isData;
  }

  function refill(item) {
    const added = nextAfter(item);
    if (!added) return undefined;
    kinOf(item).at(-1).after(added);
    item.remove();
    return null;
  }

  const small = {
    reworded(element) {
      const [text] = textsIn(element);
      if (text) text.data = `${text.data.trim()} ${phrase(1)}`;
      return text && element;
    },
    "new text"(element) {
      const [text] = textsIn(element);
      if (text) rewrite(text);
      return text && element;
    },
    "new classes"(element) {
      element.setAttribute("class", `${pick(STYLES)} ${pick(STYLES)}`);
      return element;
    },
    "another tag"(element) {
      if (!OTHER_TAG[element.localName]) return undefined;
      const other = document.createElement(OTHER_TAG[element.localName]);
      for (const attribute of element.attributes) other.setAttributeNode(attribute.cloneNode());
      other.append(...element.childNodes);
      element.replaceWith(other);
      return other;
    },
    "new wrapper"(element) {
      if (element.matches(BOUND)) return undefined;
      wrap(element);
      return element;
    },
    "content added above"(element) {
      const banner = Object.assign(made("div", "notice"), { textContent: phrase(8) });
      banner.style.height = "120px";
      const around = [];
      for (let at = element; at.tagName !== "BODY"; at = at.parentElement) {
        if (!at.matches(BOUND)) around.push(at);
      }
      pick(around).before(banner);
      return element;
    },
  };

  const large = {
    moved(element) {
      if (element.matches(BOUND) || !textsIn(element).length) return undefined;
      // A template's edit moves a thing within its row, never into another row's data.
      const around = element.parentElement.parentElement?.parentElement?.closest("body *");
      const scope = element.closest("tr") ?? around;
      const homes = [...(scope?.querySelectorAll("div") ?? [])].filter(
        (home) => !element.contains(home) && home !== element.parentElement && home.dataset.shown,
      );
      pick(homes)?.append(element);
      return homes.length > 0 ? element : undefined;
    },
    "list reordered"(element) {
      const item = itemOf(element);
      if (item) shuffle(kinOf(item));
      return item && element;
    },
    "item added before"(element) {
      const item = itemOf(element);
      if (!item) return undefined;
      item.before(anotherLike(item, () => true));
      return element;
    },
    "item with the same buttons added"(element) {
      const item = itemOf(element);
      const added = nextAfter(item);
      if (added) item[pick(["before", "after"])](added);
      return added && element;
    },
    "new text in every copy"(element) {
      const old = textsIn(element)[0]?.data;
      const words = phrase(2);
      for (const text of textsIn(pageOf(element))) if (text.data === old) text.data = words;
      return old && element;
    },
    "page regenerated"(element) {
      for (const each of pageOf(element).querySelectorAll("*")) {
        if (each.id) each.id = `:r${Math.floor(random() * 1e6).toString(36)}:`;
        each.classList.add(`css-${Math.floor(random() * 1e9).toString(36)}`);
        if (each.tagName === "DIV" && random() < 0.15) wrap(each);
      }
      return element;
    },
    "two edits at once"(element) {
      const first = pick(Object.values(small));
      const edited = first(element);
      return edited && pick(Object.values(small).filter((edit) => edit !== first))(edited);
    },
  };

  const deletions = {
    deleted(element) {
      element.remove();
      return null;
    },
    "its item deleted"(element) {
      const item = itemOf(element);
      item?.remove();
      return item && null;
    },
    "item deleted, list refilled": (element) => refill(itemOf(element)),
    "last item deleted, list refilled"(element) {
      const item = itemOf(element);
      return item && kinOf(item).at(-1) === item ? refill(item) : undefined;
    },
    "item deleted, list reordered"(element) {
      const item = itemOf(element);
      if (!item) return undefined;
      const rest = kinOf(item).filter((other) => other !== item);
      item.remove();
      shuffle(rest);
      return null;
    },
  };

  function rewordItem(element) {
    const item = itemOf(element);
    const isData = dataTestFor(item);
    if (isData) textsIn(item).filter(isData).forEach(rewrite);
    return isData && element;
  }

  return { ...small, ...large, ...deletions, [AMBIGUOUS]: rewordItem };
}
