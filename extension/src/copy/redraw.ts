// The browser photographs only what is on the screen. So while the user can see the tab, a copy's
// DOM and stylesheets are put in an SVG image, which the browser lays out again and draws off screen.
// Libraries for this copy each element's computed styles, which takes seconds and distorts tables.

import { isSecret } from "../page/text.ts";
import { createElement } from "../shared/elements.ts";
import { AppError, failureOf } from "../shared/errors.ts";
import { allCss, dataUrlOf, withFilesInside } from "./styles.ts";

const XML_NAME = /^[a-z_][\w.-]*$/i;
// oxlint-disable-next-line no-control-regex -- these are what XML forbids
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f]/g;
/** An image shows the first moment of each animation, and this makes that its last. */
const AT_REST =
  "*, ::before, ::after { animation-delay: -999s !important } noscript { display: none }";

/** Gives a clone the state that markup does not hold. */
async function copyState(from: Element, to: HTMLElement): Promise<void> {
  for (const { name, namespaceURI } of Array.from(to.attributes))
    if (!namespaceURI && (name === "xmlns" || !XML_NAME.test(name))) to.removeAttribute(name);
  if (from.matches("script, style, noscript")) to.textContent = "";
  if (from.matches("img, source")) to.removeAttribute("srcset");
  if (from instanceof HTMLOptionElement) to.toggleAttribute("selected", from.selected);
  if (from instanceof HTMLInputElement) {
    to.toggleAttribute("checked", from.checked);
    if (isSecret(from)) to.removeAttribute("value");
    else if (from.value) to.setAttribute("value", from.value);
  }
  if (from instanceof HTMLTextAreaElement) to.textContent = isSecret(from) ? "" : from.value;
  if (from instanceof HTMLSelectElement && isSecret(from)) to.style.color = "transparent";
  if (from !== document.scrollingElement && (from.scrollTop || from.scrollLeft)) {
    for (const child of to.children as Iterable<HTMLElement>)
      child.style.translate = `${-from.scrollLeft}px ${-from.scrollTop}px`;
  }
  if (from instanceof HTMLCanvasElement) showAs(from, to, pixelsOf(from));
  if (from instanceof HTMLImageElement && from.currentSrc) {
    const { width, height } = getComputedStyle(from);
    Object.assign(to.style, { width, height });
    to.removeAttribute("loading");
    to.setAttribute("src", await dataUrlOf(from.currentSrc));
  }
  const style = to.getAttribute("style");
  if (style?.includes("url(") && !(from instanceof HTMLCanvasElement))
    to.setAttribute("style", await withFilesInside(style, document.baseURI));
}

/** What scripts animate is in no attribute. A whole page's fixed parts are hidden that way. */
function copyAnimations(originals: Element[], clones: HTMLElement[]): void {
  for (const { effect, playState } of document.getAnimations()) {
    const isHeld = playState === "finished" && effect instanceof KeyframeEffect;
    const clone = isHeld && !effect.pseudoElement && clones[originals.indexOf(effect.target!)];
    if (!clone) continue;
    const { offset: _, ...values } = effect.getKeyframes().at(-1) ?? {};
    Object.assign(clone.style, values);
  }
}

function pixelsOf(canvas: HTMLCanvasElement): string {
  try {
    return canvas.toDataURL();
  } catch {
    // It holds another site's image.
    return "data:,";
  }
}

function showAs(from: Element, to: HTMLElement, url: string): void {
  const { width, height, display } = getComputedStyle(from);
  Object.assign(to.style, {
    width,
    height,
    display: display === "inline" ? "inline-block" : display,
    background: `url("${url}") 0 0 / 100% 100%`,
  });
}

async function clonePage(): Promise<HTMLElement> {
  const root = document.documentElement;
  // In a document without a window, nothing loads or runs.
  const inert = document.implementation.createHTMLDocument();
  const clone = inert.importNode(root, true);
  const originals = [root, ...root.querySelectorAll("*")];
  const clones = [clone, ...clone.querySelectorAll<HTMLElement>("*")];
  if (originals.some((one) => one.shadowRoot && one.getBoundingClientRect().height > 1))
    throw new Error("it has web components.");
  const [css] = await Promise.all([
    allCss(),
    ...originals.map((one, at) => copyState(one, clones[at]!)),
  ]);
  copyAnimations(originals, clones);
  const comments = inert.createNodeIterator(clone, NodeFilter.SHOW_COMMENT);
  for (let comment; (comment = comments.nextNode());) comment.textContent = "";
  const style = Object.assign(inert.createElement("style"), { textContent: css + AT_REST });
  (clone.querySelector("head") ?? clone).append(style);

  // The viewport scrolls the page, and takes its overflow from the root or else the body.
  const body = clone.querySelector("body");
  if (body && getComputedStyle(root).overflow === "visible") body.style.overflow = "visible";
  Object.assign(clone.style, {
    overflow: "visible",
    width: getComputedStyle(root).width,
    margin: `${-scrollY}px 0 0 ${-scrollX}px`,
    position: scrollX || scrollY ? "relative" : "",
  });
  return clone;
}

async function draw(): Promise<string> {
  const [root, body] = [document.documentElement, document.body].map((one) =>
    getComputedStyle(one),
  );
  const page = new XMLSerializer().serializeToString(await clonePage()).replace(NOT_XML, "");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${innerHeight}"
    style="font-size: ${root!.fontSize}"><foreignObject width="100%" height="100%">${page}</foreignObject></svg>`;
  const image = createElement("img");
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  await image.decode();

  const [width, height] = [innerWidth, innerHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  // Firefox would not let an `OffscreenCanvas` be read after this image.
  const context = Object.assign(createElement("canvas"), { width, height }).getContext("2d")!;
  const blank = root!.colorScheme === "dark" ? "#121212" : "#fff";
  for (const color of [blank, body!.backgroundColor, root!.backgroundColor]) {
    context.fillStyle = color;
    context.fillRect(0, 0, width!, height!);
  }
  context.scale(devicePixelRatio, devicePixelRatio);
  context.drawImage(image, 0, 0);
  return context.canvas.toDataURL().split(",")[1]!;
}

/** The viewport, as a PNG in base64. */
export const redraw = (): Promise<string> =>
  draw().catch((error: unknown) => {
    const cause = `The page cannot be drawn while the person sees the tab: ${failureOf(error).message}`;
    throw new AppError("conflict", `${cause} Try again when the tab is hidden.`);
  });
