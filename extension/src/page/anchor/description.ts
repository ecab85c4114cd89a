// What the matcher knows of an element. `score`, `similarity` and `match` do not touch the DOM.

export interface Description {
  tag: string;
  /** As XPath: `/html[1]/body[1]/div[2]`. */
  path: string;
  /** x, y, width and height, with nothing scrolled. */
  box: [number, number, number, number];
  /** Its `role`, or an input's `type`. */
  role?: string;
  id?: string;
  testId?: string;
  name?: string;
  /** Where it leads, or what it shows. */
  href?: string;
  /** Its accessible label, alternative text, placeholder or title. */
  label?: string;
  text?: string;
  classes?: string[];
  /** The file or style scope that made it, where the framework leaves one on the element. */
  source?: string;
  /** What it holds directly: text, or elements by tag and class. A new wrapper differs here. */
  inside?: string;
  /** A hash of its place in the tree, which anything added or removed around it changes. */
  slot?: string;
  /** The words just before and after it. */
  neighbours?: string;
  /** The names of the elements around it. */
  ancestry?: string;
  /** The words of its row or card, without its own. */
  item?: string;
  /** In a table or a long list: a hash of the rows on either side. */
  flanks?: string;
  /** Whether its row or card is the first or last of its kind, which is where new ones arrive. */
  atEnd?: boolean;
}

export type Outline = Pick<
  Description,
  "tag" | "name" | "href" | "label" | "text" | "inside" | "classes"
>;

/**
 * An element, and the others that could be mistaken for it. After a deletion the best match is
 * always some other element, and only a record of it tells that from a rewrite.
 */
export interface Anchor {
  target: Description;
  /** The elements most like it. */
  rivals?: Description[];
  /** The hashes of further elements that are not it. */
  others?: string;
  /** In a table or a long list: the words of its row that stood nowhere else on the page. */
  keys?: string[];
}
