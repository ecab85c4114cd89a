//! What a page says of an element's code, and what surrounds the element there.

use super::{wire::*, *};

/// A trail before source maps, with the maps that it needs. Untrusted.
#[apply(wire_struct!)]
pub struct SourceProbe {
    pub trail: SourceTrail,
    #[serde(default, deserialize_with = "first::<30, _, _>")]
    pub maps: Vec<ScriptMap>,
}

/// The source map of a script that some frames name as their `file`.
#[apply(wire_struct!)]
pub struct ScriptMap {
    pub script: PagePassage,
    pub json: String,
}

/// A place in a file, as the page names it. Untrusted.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct SourceFrame {
    /// A path or a URL. Empty for a library's code that has neither.
    pub file: PagePassage,
    /// Both count from 1.
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// Until source maps are applied: the line and column that the compiled call itself names.
    pub literal: Option<(u32, u32)>,
    /// Until then too: the place in the script tells the file, and no longer the line.
    pub outdated: Option<bool>,
    /// The component that is called here. Absent where the element itself is written.
    pub component: Option<PageWord>,
    /// The tag that calls the component, where that is not its name.
    pub tag: Option<PageWord>,
    /// The line as it was compiled, between its neighbours, to find it again after an edit.
    pub excerpt: Option<[PageLine; 3]>,
    /// Where a framework records no lines: the tag, then those around it in the same template.
    #[serde(default, deserialize_with = "first::<8, _, _>", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<RenderedTag>>"))]
    pub written: Vec<RenderedTag>,
    /// Where a plain function rendered the tag: short hashes of the words in its code.
    #[serde(
        default,
        deserialize_with = "first::<200, _, _>",
        skip_serializing_if = "Vec::is_empty"
    )]
    #[cfg_attr(test, ts(as = "Option<Vec<u16>>"))]
    pub render: Vec<u16>,
    /// The tag as the host found it when the element was marked.
    pub fingerprint: Option<Fingerprint>,
}

/// A template's tag, as the framework rendered it. Untrusted.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct RenderedTag {
    /// The names that the template may call it by.
    #[serde(default, deserialize_with = "first::<4, _, _>")]
    pub names: Vec<PageWord>,
    /// Each prop's name, and a short hash of its value if that is plain and no secret.
    #[serde(default, deserialize_with = "first::<60, _, _>")]
    pub props: Vec<(PageWord, Option<u16>)>,
    /// Short hashes of its classes.
    #[serde(default, deserialize_with = "first::<200, _, _>")]
    pub classes: Vec<u16>,
    /// The numbers of the `v-if` and `v-else` branches that it is in.
    #[serde(default, deserialize_with = "first::<8, _, _>")]
    pub branches: Vec<u32>,
    /// How many of its kind come before it in the enclosing tag, and how many there are.
    pub place: Option<(u32, u32)>,
}

/// Short hashes of a tag or a line and of its neighbours, to find it again after an edit.
#[apply(wire_struct!)]
pub struct Fingerprint {
    /// Of its name, its attributes and its words.
    pub own: [u16; 3],
    /// It is of a line, and not of a tag.
    pub is_line: bool,
    /// How many in the file were the same, itself included.
    pub twins: u32,
    /// Nearest first.
    #[serde(deserialize_with = "first::<16, _, _>")]
    pub before: Vec<u16>,
    #[serde(deserialize_with = "first::<16, _, _>")]
    pub after: Vec<u16>,
    /// Others of the same name, from further off.
    #[serde(deserialize_with = "first::<16, _, _>")]
    pub namesakes: Vec<u16>,
    /// Of the whole file, with the item's index in it.
    pub unchanged: (u32, u32),
    pub taken_at: Millis,
}

/// What an element's markup would have in common with it. Untrusted.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct ElementSketch {
    pub tag: PageWord,
    /// Names and values, `class` among them.
    #[serde(default, deserialize_with = "first::<16, _, _>")]
    pub attributes: Vec<(PageWord, PagePassage)>,
    /// Its first words.
    pub text: Option<PageWord>,
    /// The words are in one of its descendants.
    pub nested: Option<bool>,
    /// How many elements come before it in its parent, and how many the parent has.
    pub place: Option<(u32, u32)>,
}

/// What leads from an element to its code. Untrusted.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct SourceTrail {
    /// The element's place, then its components' call sites, innermost first.
    #[serde(default, deserialize_with = "first::<30, _, _>")]
    pub frames: Vec<SourceFrame>,
    /// The frames only name the components around the element. Any of them may have written it.
    pub enclosing: Option<bool>,
    /// The element, then its ancestors.
    #[serde(default, deserialize_with = "first::<6, _, _>")]
    pub lineage: Vec<ElementSketch>,
    /// A Bloom filter of the page's ids, classes and texts, in hex.
    pub vocabulary: Option<PagePassage>,
    /// The language that the page declares for the element.
    pub lang: Option<PageWord>,
}

/// The trail of the element that one of a note's `steps` clicked. Untrusted.
#[apply(wire_struct!)]
pub struct StepTrail {
    /// Its index in `steps`.
    pub step: u32,
    pub trail: SourceTrail,
}

/// A CSS rule that applies to an element.
#[apply(wire_struct!)]
pub struct AppliedRule {
    pub selector: PageLine,
    pub declarations: PageLine,
    /// The media or container queries around it.
    pub condition: Option<PageLine>,
    /// The stylesheet's path on the site, or as the dev server names it.
    pub file: Option<PageLine>,
}

/// What `detail: "full"` adds for an element.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct ElementContext {
    pub role: Option<PageWord>,
    pub accessible_name: Option<PageLine>,
    pub html: Option<PagePassage>,
    /// The computed styles and box that matter, as CSS declarations.
    pub styles: Option<PagePassage>,
    /// In the order of the page's stylesheets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<AppliedRule>>"))]
    pub rules: Vec<AppliedRule>,
    /// How many rules come before those.
    pub rules_omitted: Option<u32>,
}
