/** Adopts a stylesheet, which no page's content security policy can block. */
export function adoptStyles(root: Document | ShadowRoot, css: string): CSSStyleSheet {
  const sheet = new (root.ownerDocument ?? root).defaultView!.CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return sheet;
}
