// Astro writes each element's place into the HTML, and its toolbar then takes it off the page. So
// the dev server is asked for the page again.

import type { ProbedFrame } from "../frame.ts";

const FILE = "data-astro-source-file";

function sameKind(parent: ParentNode, tag: string): Element[] {
  return [...parent.children].filter((child) => child.localName === tag);
}

/** The same element in the HTML as served, unless a script has changed the way to it. */
function twinIn(served: Document, element: Element): Element | undefined {
  const { parentElement: parent, localName: tag } = element;
  if (!parent) return served.documentElement;
  const twin = twinIn(served, parent);
  const [here, there] = [sameKind(parent, tag), twin ? sameKind(twin, tag) : []];
  return here.length === there.length ? there[here.indexOf(element)] : undefined;
}

async function asServed(element: Element): Promise<Element | undefined> {
  if (element.hasAttribute(FILE)) return element;
  if (!("__astro_dev_toolbar__" in window)) return;
  const response = await fetch(location.href, { mode: "same-origin", redirect: "error" });
  return twinIn(new DOMParser().parseFromString(await response.text(), "text/html"), element);
}

export async function astro(element: Element): Promise<ProbedFrame[] | undefined> {
  const served = await asServed(element);
  if (!served?.hasAttribute(FILE)) return;
  const [line, column] = served.getAttribute("data-astro-source-loc")?.split(":").map(Number) ?? [];

  // Calls are not recorded. Any file on the page may have made one, those around it most likely.
  const around: Element[] = [];
  for (let at: Element | null = served; at; at = at.parentElement) around.push(at);
  const all = [...around, ...served.ownerDocument.querySelectorAll(`[${FILE}]`)];
  const files = [...new Set(all.flatMap((each) => each.getAttribute(FILE) ?? []))];
  return files.map((file, index) => ({
    file,
    ...(index === 0 && { line, column, enclosing: true }),
    component: files[index - 1]?.match(/([^/\\]+)\.astro$/)?.[1],
  }));
}
