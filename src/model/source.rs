//! Where an element comes from in the code, and what surrounds it on the page.

use super::{wire::*, *};

/// What a framework's debug data says of an element, before source maps. Untrusted.
#[apply(wire_struct!)]
pub struct SourceProbe {
    #[serde(default)]
    pub frames: Vec<SourceFrame>,
}

/// A place in a file, as the page names it. Untrusted.
#[apply(wire_struct!)]
pub struct SourceFrame {
    pub file: PagePassage,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub component: Option<PageWord>,
}

/// An element's place, then its components' call sites, after source maps. Untrusted.
#[apply(wire_struct!)]
pub struct SourceTrail {
    #[serde(default, deserialize_with = "first::<30, _, _>")]
    pub frames: Vec<SourceFrame>,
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

/// What `detail: "full"` adds for an element. Agents get it as it stands here.
#[apply(wire_struct!)]
pub struct ElementContext {
    pub role: Option<PageWord>,
    pub accessible_name: Option<PageLine>,
    pub html: Option<PagePassage>,
}
