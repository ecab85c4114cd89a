export { runToEnd } from "../../extension/src/shared/slices.ts";
export * from "../../extension/src/verify/form-edits.ts";
export * from "../../extension/src/verify/do-not-disturb.ts";
export * from "../../extension/src/verify/scrolling.ts";
export * from "../../extension/src/page/alike.ts";
export * from "../../extension/src/page/describe.ts";
export * from "../../extension/src/page/find.ts";
export * from "../../extension/src/page/names.ts";
export * from "../../extension/src/page/quote.ts";
export * from "../../extension/src/page/selector.ts";
export * from "../../extension/src/page/text.ts";
export * from "../../extension/src/page/tree.ts";
export * from "../../extension/src/shared/secrets.ts";

export const $ = (selector) => document.querySelector(selector);
