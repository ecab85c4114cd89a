//! The check of a fix against the live page.

use std::collections::BTreeMap;

use super::{wire::*, *};

/// An element's text, attributes and styles at one moment.
#[apply(wire_struct!)]
pub struct Snapshot {
    pub text: PagePassage,
    pub attributes: BTreeMap<String, PagePassage>,
    pub styles: BTreeMap<String, PageLine>,
    pub tag: Option<PageWord>,
    /// Its box as it would be with nothing scrolled.
    pub place: Option<Rect>,
    /// A hash of the text and the attributes that are too long to be held here. The first format
    /// has none, and no query values or fragments in its addresses.
    pub rest: Option<PageWord>,
}

/// One photograph of the viewport.
#[apply(wire_struct!)]
pub struct Tile {
    /// A PNG.
    pub base64: String,
    /// What it shows, in CSS pixels.
    pub area: Rect,
    /// Absent for an exact screenshot of the tab.
    pub quality: Option<Quality>,
}

/// How a picture falls short of an exact screenshot.
#[apply(wire_word!)]
pub enum Quality {
    /// The browser's own pixels, with softer edges, as in a frame of a hidden tab's video.
    Approximate,
}

#[apply(wire_word!)]
pub enum Presence {
    Shown,
    /// It lived in a dialog or menu that is closed now.
    NotShown,
    Gone,
}

/// What became of one mark's element.
#[apply(wire_struct!)]
pub struct Finding {
    pub presence: Presence,
    /// From 0 to 1.
    pub confidence: Option<f64>,
    pub selector: Option<PagePassage>,
    /// In the photograph. Without an element, where the mark's place on the page is now.
    pub rect: Option<Rect>,
    pub snapshot: Option<Snapshot>,
    /// What stands where the selected text stood.
    pub quote: Option<PagePassage>,
    /// The properties of the mark's tweaks that do not have the wanted value.
    #[serde(default, deserialize_with = "counted::<{ limits::TWEAKS }, _, _>")]
    pub unmet: Vec<PageWord>,
}

/// What the extension saw when it looked for a note's elements again.
#[apply(wire_struct!)]
pub struct Inspection {
    pub tab_url: PageUrl,
    pub viewport: Viewport,
    /// One for each of the note's marks.
    pub findings: Vec<Finding>,
    /// The viewport, with the first mark's place in view.
    pub photo: Option<Tile>,
    #[serde(default, deserialize_with = "latest::<50, _>")]
    pub console: Vec<PageLine>,
    /// What it could not do, and why, in our own words.
    #[serde(default, deserialize_with = "counted::<8, _, _>")]
    pub caveats: Vec<PageLine>,
    /// Whether it should be repeated when the person next sees the page.
    pub is_provisional: Option<bool>,
}

#[apply(wire_word!)]
pub enum Verdict {
    Changed,
    Unchanged,
    /// There was neither a description nor a picture to compare.
    NotCompared,
    /// It lived in a dialog or menu that is closed now.
    NotShown,
    Gone,
}

#[apply(wire_word!)]
pub enum ChangeKind {
    Text,
    Tag,
    Attribute,
    Style,
    Box,
}

/// One difference.
#[apply(wire_struct!)]
pub struct Change {
    pub kind: ChangeKind,
    pub property: PageWord,
    pub from: Option<PagePassage>,
    pub to: Option<PagePassage>,
}

#[apply(wire_struct!)]
pub struct Proof {
    pub verdict: Verdict,
    /// The verdict in plain words. It quotes nothing from the page.
    pub summary: String,
    /// What limits this check.
    pub caveats: Vec<String>,
    pub selector: Option<PagePassage>,
    /// From 0 to 1, that this is the same element.
    pub confidence: Option<f64>,
    pub changes: Vec<Change>,
    /// From 0 to 1.
    pub changed_pixels: Option<f64>,
    /// Absent if the note asked for no tweak.
    pub tweaks_hold: Option<bool>,
    /// The properties of the tweaks that do not hold.
    pub unmet_tweaks: Vec<PageWord>,
    pub new_errors: Vec<PageLine>,
    /// The clicks that led the person to an element that is not shown.
    pub steps: Vec<PageLine>,
    /// The three pictures are of one size.
    pub before: Option<PictureId>,
    pub after: Option<PictureId>,
    pub difference: Option<PictureId>,
    pub at: Millis,
    /// Whether the check is repeated when the person next sees the page.
    pub is_provisional: Option<bool>,
}

impl Proof {
    /// Every picture that it names.
    pub fn pictures(&self) -> impl Iterator<Item = &PictureId> {
        [&self.before, &self.after, &self.difference].into_iter().flatten()
    }
}
