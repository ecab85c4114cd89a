// How an element looks, to compare with after a fix.

import { clip } from "../shared/text.ts";
import type { Snapshot } from "../wire.ts";
import { keptLengthOf, publicAttributes, withoutSecrets } from "./context/public.ts";
import { djb2 } from "./hash.ts";
import { placeOf } from "./place.ts";
import { attributesOf, wordsOf } from "./text.ts";

/** Width and height are left to the box, which is compared too. */
const STYLES = `color background-color background-image opacity font-family font-size font-weight
  font-style line-height letter-spacing text-align text-transform text-decoration-line
  text-overflow white-space display position z-index overflow flex-direction flex-wrap
  justify-content align-items gap margin padding border-width border-style border-color
  border-radius box-shadow transform filter object-fit fill stroke`.split(/\s+/);
const ATTRIBUTES_KEPT = 30;
const TEXT_KEPT = 2000;
/** Reading more would stall the page when its body is marked. */
const TEXT_HASHED = 50_000;
/** These say little of what an element is, but a fix may change them, and they hold no data. */
const SETTINGS =
  /^(target|rel|tabindex|lang|dir|min|max|step|(min|max)length|pattern|autocomplete|inputmode|readonly|multiple|method|loading|width|height|(col|row)span)$/;

function attributesToCompare(element: Element): [string, string][] {
  const isButton = element.matches("input:is([type=submit], [type=button], [type=reset])");
  const settings = attributesOf(element).filter(
    ([name]) => SETTINGS.test(name) || (isButton && name === "value"),
  );
  return [...publicAttributes(element, Infinity), ...settings];
}

export const publicStyle = (value: string): string =>
  value.replace(/url\("((?:\\.|[^"\\])*)"\)/g, (_, url: string) => `url("${withoutSecrets(url)}")`);

export function snapshotOf(element: Element): Snapshot {
  const style = getComputedStyle(element);
  const [all, text] = [attributesToCompare(element), wordsOf(element, TEXT_HASHED)];
  const rest = all.map(([, value], index) => value.slice(index < ATTRIBUTES_KEPT ? 300 : 0));
  const attributes = all
    .slice(0, ATTRIBUTES_KEPT)
    .map(([name, value]) => [clip(name, 100), clip(value, keptLengthOf(name))]);
  return {
    tag: element.localName,
    place: placeOf(element),
    text: clip(text, TEXT_KEPT).trimEnd(),
    rest: djb2(text.slice(TEXT_KEPT) + rest.join("")).toString(36),
    attributes: Object.fromEntries(attributes),
    styles: Object.fromEntries(
      STYLES.map((name) => [name, clip(publicStyle(style.getPropertyValue(name)), 300)]),
    ),
  };
}
