//! Where an element comes from in the code, and what surrounds it on the page.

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
    /// The component that is called here. Absent where the element itself is written.
    pub component: Option<PageWord>,
    /// The tag that calls the component, where that is not its name.
    pub tag: Option<PageWord>,
    /// The line as it was compiled, between its neighbours, to find it again after an edit.
    pub excerpt: Option<[PageLine; 3]>,
}

/// What an element's markup would have in common with it. Untrusted.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct ElementSketch {
    pub tag: PageWord,
    /// Names and values, `class` among them.
    #[serde(default, deserialize_with = "first::<16, _, _>")]
    pub attributes: Vec<(PageWord, PageLine)>,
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
}

/// A component, and where it is called.
#[apply(wire_struct!)]
pub struct ComponentSite {
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// A place in a file that was checked to lie inside the project.
#[apply(wire_struct!)]
pub struct Source {
    /// Relative to the project.
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// Innermost first.
    #[serde(default)]
    pub components: Vec<ComponentSite>,
}

/// A guess from searching the project.
#[apply(wire_struct!)]
pub struct SourceCandidate {
    pub file: String,
    pub line: u32,
}

/// What is known of an element's code: a certain place, or else guesses, best first.
#[apply(wire_struct!)]
#[derive(Default)]
pub struct Location {
    pub source: Option<Source>,
    #[serde(default)]
    pub candidates: Vec<SourceCandidate>,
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
