// Tells the ids and classes that a user wrote from those that a tool made up, which change from
// one build or one render to the next.

export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** A run such as `1x2y3z` or `kQzXbf`, which nobody would type as a name. */
const looksRandom = (part: string): boolean =>
  part.length >= 5 &&
  (/\d[a-zA-Z]+\d|^\d+[a-zA-Z]{3}|[a-zA-Z]\d+[a-z]{2}/.test(part) ||
    /[A-Z][a-z]?[A-Z].?[A-Z]|^[a-z]{1,2}[A-Z][a-z]?[A-Z]/.test(part));

const hasRandomPart = (name: string): boolean => name.split(/[-_]/).some(looksRandom);

const GENERATED_ID =
  /[:«»]|^_[rR]_|^\d|^(radix|headlessui|mui|react-aria\d*|react-select|rc|reka|base-ui|bits|mat|cdk|el-id|v|pv_id|downshift)[-_]|^(ember|ext-gen|yui_|ui-id-)\d|\d{6}/;
const GENERATED_CLASS =
  /^(css|sc|svelte|astro|jsx|emotion|ng|s)-|^(_|jss\d|makeStyles-)|__(?=\w*[A-Z\d])[\w-]{5,6}$/;
/** Classes that come and go as the page is used. */
const STATE_CLASS = /(^|-)(active|hover(ed)?|focus(ed|-visible|Visible)?|selected|open|show)$/;

export const isStableId = (id: string): boolean =>
  !!id && !GENERATED_ID.test(id) && !hasRandomPart(id);

export const isStableClass = (name: string): boolean =>
  !GENERATED_CLASS.test(name) && !STATE_CLASS.test(name) && !hasRandomPart(name);

// A form's fields shadow its properties by name, so these read the attributes.
export const classesOf = (element: Element): string[] =>
  element.getAttribute("class")?.match(/\S+/g) ?? [];
export const idOf = (element: Element): string => element.getAttribute("id") ?? "";
