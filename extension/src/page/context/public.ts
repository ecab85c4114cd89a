// The parts of a page that may be passed on: nothing typed into it, and no secrets from URLs.

/** Attributes that a person writes in markup. `value` and free-form `data-*` may hold secrets. */
const TELLING =
  /^(id|class|name|type|role|for|href|src|action|alt|title|placeholder|disabled|hidden|open|required|aria-(?!value)[a-z]+|data-(test.*|cy|qa|slot|state))$/;
const ADDRESSES = /^(href|src|action)$/;
/** Their text is code, or was typed. */
export const SILENT = "script,style,noscript,template,textarea,select[autocomplete*=cc-]";

export function clip(text: string, length: number): string {
  return text.replace(/\s+/g, " ").trim().slice(0, length).toWellFormed();
}

/** A URL without its credentials, query values, fragment and token-like steps. */
export function withoutSecrets(url: string): string {
  return url
    .replace(/^(data|blob|javascript):.*/is, "$1:…")
    .replace(/\/\/[^/]*@/, "//")
    .replace(/(.)#.*/s, "$1")
    .replace(/=[^&]+/g, "=…")
    .replace(/(?=[\w-]*\d)\w{20,}[\w.-]*|\b[\da-f]{8}-[\da-f-]{27}/gi, "…");
}

export function publicAttributes(element: Element): [string, string][] {
  return [...element.attributes]
    .filter(({ name }) => TELLING.test(name))
    .map(({ name, value }) => [
      name,
      clip(ADDRESSES.test(name) ? withoutSecrets(value) : value, 300),
    ]);
}

/** The text nodes under an element that show words. */
export function* wordsUnder(element: Element): Generator<Text> {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode as Text;
    if (text.data.trim() && !text.parentElement?.closest(SILENT)) yield text;
  }
}

/** The words directly in an element, or else the first words below it. */
export function ownText(element: Element): string {
  if (element.matches(SILENT)) return "";
  const own = [...element.childNodes].map((node) =>
    node.nodeType === Node.TEXT_NODE ? node.nodeValue : "",
  );
  return own.join("").trim() || (wordsUnder(element).next().value?.data ?? "");
}
