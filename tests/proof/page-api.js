export * from "../../extension/src/check/edits.ts";
export * from "../../extension/src/check/manners.ts";
export * from "../../extension/src/check/scrolling.ts";
export * from "../../extension/src/page/alike.ts";
export * from "../../extension/src/page/describe.ts";
export * from "../../extension/src/page/find.ts";
export * from "../../extension/src/page/names.ts";
export * from "../../extension/src/page/quote.ts";
export * from "../../extension/src/page/selector.ts";
export * from "../../extension/src/page/text.ts";
export * from "../../extension/src/page/tree.ts";

export const $ = (selector) => document.querySelector(selector);
