// The CSS that gives an element its looks.

import { type AppliedRule, type ElementContext, LIMITS } from "../../wire.ts";
import { oneLine, withoutSecrets } from "./public.ts";

const ALWAYS = "display width height color font-family font-size font-weight".split(" ");
/** Reported only when they differ from the default. */
const WHEN_SET =
  "position z-index margin padding border border-radius background-color line-height text-align flex-direction justify-content align-items gap grid-template-columns overflow box-shadow transform".split(
    " ",
  );
const DEFAULT_VALUE =
  /^(|none|normal|auto|static|visible|start|row|0px( (none|solid) .*)?|rgba\(0, 0, 0, 0\))$/;

export function stylesOf(element: Element): string {
  const style = getComputedStyle(element);
  return [
    ...ALWAYS,
    ...WHEN_SET.filter((name) => !DEFAULT_VALUE.test(style.getPropertyValue(name))),
  ]
    .map((name) => `${name}: ${oneLine(style.getPropertyValue(name), 100)}`)
    .join("; ");
}

/** Resets, and the rule by which the overlay makes everything clickable. */
const IGNORED_SELECTOR = /^\*(,|$)|annotation-overlay/;

interface Scope {
  file?: string;
  condition?: string;
  /** The selector of the rule that this one is nested in. */
  parent?: string;
}

/** The rules that match an element now. Resets and stylesheets from other origins are left out. */
export function rulesFor(element: Element): Pick<ElementContext, "rules" | "rulesOmitted"> {
  const found: AppliedRule[] = [];
  const view = element.ownerDocument.defaultView ?? window;

  function visitSheet(sheet: CSSStyleSheet | null): void {
    try {
      if (!sheet || sheet.disabled || !view.matchMedia(sheet.media.mediaText).matches) return;
      visit(sheet.cssRules, { file: fileOf(sheet) });
    } catch {
      // A stylesheet from another origin cannot be read.
    }
  }

  // Rules are told apart by their fields, since a frame's rules are of that frame's classes.
  function visit(rules: CSSRuleList, scope: Scope): void {
    for (const any of rules) {
      const rule = any as Partial<CSSStyleRule & CSSMediaRule & CSSImportRule>;
      if (rule.media && !view.matchMedia(rule.media.mediaText).matches) continue;
      if (any.constructor.name === "CSSSupportsRule" && !CSS.supports(rule.conditionText!))
        continue;
      if (rule.styleSheet) visitSheet(rule.styleSheet);
      const selector = rule.selectorText?.replaceAll("&", `:is(${scope.parent})`) ?? scope.parent;
      if (selector && rule.style?.length && applies(element, selector)) {
        found.push({
          selector: oneLine(selector, 300),
          declarations: oneLine(
            rule.style.cssText.replace(/(?<=url\(")[^"]+/g, withoutSecrets),
            300,
          ),
          condition: scope.condition,
          file: scope.file,
        });
      }
      if (rule.cssRules?.length) {
        const condition = rule.conditionText || scope.condition;
        visit(rule.cssRules, { file: scope.file, condition, parent: selector });
      }
    }
  }

  const root = element.getRootNode() as Document | ShadowRoot;
  for (const sheet of [...(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])]) {
    visitSheet(sheet);
  }
  const rules = found.slice(-LIMITS.rules);
  return { rules, rulesOmitted: found.length - rules.length || undefined };
}

function applies(element: Element, selector: string): boolean {
  try {
    return !IGNORED_SELECTOR.test(selector) && element.matches(selector);
  } catch {
    return false;
  }
}

function fileOf(sheet: CSSStyleSheet): string | undefined {
  const owner = sheet.ownerNode as Element | null;
  const name = owner?.getAttribute("data-vite-dev-id") ?? sheet.href;
  return name?.replace(location.origin, "").replace(/\?.*/, "").toWellFormed();
}
