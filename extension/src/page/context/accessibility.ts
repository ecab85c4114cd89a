// Role and name by the common cases of HTML-AAM and accname. No browser gives them to a script,
// and a full implementation is larger than this whole folder.

import { hasPrivateText, oneLine } from "./public.ts";

/** The first match wins. */
const IMPLICIT_ROLES: Record<string, string> = {
  link: "a[href],area[href]",
  button: "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])",
  checkbox: "input[type=checkbox]",
  radio: "input[type=radio]",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  searchbox: "input[type=search]",
  listbox: "select[multiple]",
  combobox: "select,input[list]",
  textbox: "textarea,input",
  heading: "h1,h2,h3,h4,h5,h6",
  img: 'img:not([alt=""])',
  list: "ul,ol,menu",
  listitem: "li",
  navigation: "nav",
  complementary: "aside",
  banner: "header:not(:is(article,aside,main,nav,section) *)",
  contentinfo: "footer:not(:is(article,aside,main,nav,section) *)",
  region: "section:is([aria-label],[aria-labelledby])",
  paragraph: "p",
  group: "fieldset,details",
  progressbar: "progress",
  separator: "hr",
  row: "tr",
  cell: "td",
  rowheader: "th[scope=row]",
  columnheader: "th",
};
const OWN_ROLE = /^(article|dialog|figure|form|main|meter|option|search|table)$/;
const NAMED_BY_CONTENT =
  /^(button|link|heading|cell|\w+header|option|tab|menuitem\w*|checkbox|radio|switch|treeitem)$/;

export function roleOf(element: Element): string | undefined {
  return (
    oneLine(element.getAttribute("role") ?? "", 100).split(" ")[0] ||
    Object.entries(IMPLICIT_ROLES).find(([, selector]) => element.matches(selector))?.[0] ||
    OWN_ROLE.exec(element.localName)?.[0]
  );
}

function accessibleText(node: Node): string {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  const element = node as Element;
  if (hasPrivateText(element) || element.matches("select,[aria-hidden=true],[hidden]")) return "";
  return element.ariaLabel ?? element.getAttribute("alt") ?? content(element);
}

const content = (element: Element): string => [...element.childNodes].map(accessibleText).join("");

export function accessibleName(element: Element, role = ""): string | undefined {
  const names = [
    element.ariaLabelledByElements?.map(content).join(" "),
    element.ariaLabel,
    [...((element as HTMLInputElement).labels ?? [])].map(content).join(" "),
    element.getAttribute("alt"),
    element.matches("input:is([type=button],[type=submit])") && element.getAttribute("value"),
    element.querySelector(":scope>:is(legend,caption,figcaption,title)")?.textContent,
    NAMED_BY_CONTENT.test(role) && content(element),
    element.getAttribute("title"),
    element.getAttribute("placeholder"),
  ];
  return names.map((name) => oneLine(name || "", 200)).find(Boolean);
}
