//! The check of a fix against the live page.

use std::collections::BTreeMap;

use super::{wire::*, *};

/// An element's text, attributes and styles at one moment.
#[apply(wire_struct!)]
pub struct Snapshot {
    pub text: PagePassage,
    pub attributes: BTreeMap<String, PageLine>,
    pub styles: BTreeMap<String, PageLine>,
}

/// What the extension saw when it looked for a note's element again.
#[apply(wire_struct!)]
pub struct Inspection {
    pub tab_url: PagePassage,
    pub element: Option<MarkedElement>,
}

#[apply(wire_word!)]
pub enum Verdict {
    Changed,
    Unchanged,
    /// It lived in a dialog or menu that is closed now.
    NotShown,
    Gone,
}

/// One difference.
#[apply(wire_struct!)]
pub struct Change {
    pub property: PageWord,
    pub from: Option<PagePassage>,
    pub to: Option<PagePassage>,
}

#[apply(wire_struct!)]
pub struct Proof {
    pub verdict: Verdict,
    pub selector: Option<PagePassage>,
    pub changes: Vec<Change>,
    pub before: Option<PictureId>,
    pub after: Option<PictureId>,
    pub difference: Option<PictureId>,
    pub at: Millis,
}

impl Proof {
    /// Every picture that it names.
    pub fn pictures(&self) -> impl Iterator<Item = &PictureId> {
        [&self.before, &self.after, &self.difference].into_iter().flatten()
    }
}
