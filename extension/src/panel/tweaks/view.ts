// What the tweak controls show, and what they ask for. Both are plain JSON.

export type TweakKind = "text" | "color" | "length" | "weight" | "font";

export interface TweakField {
  /** A CSS property, or `text`. */
  property: string;
  kind: TweakKind;
  /** The value that the element has without the tweak. */
  from: string;
  /** The value that is previewed, if any. */
  to?: string;
  /** The page's CSS variable that has the previewed value. */
  variable?: string;
  /** The page's CSS variables of this kind, as name and value. */
  choices: [string, string][];
}

export interface TweakView {
  fields: TweakField[];
}

/** Previews a value. Without `to`, the property goes back to what it was. */
export interface TweakAction {
  property: string;
  to?: string;
}
