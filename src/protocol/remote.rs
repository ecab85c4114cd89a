//! What a host asks of a host on another machine. For all else, it speaks as an extension does.

use std::path::PathBuf;

use crate::model::{wire::*, *};

#[apply(wire_enum!)]
#[serde(tag = "kind")]
pub enum Errand {
    /// States the projects of the origins that are routed there, and asks who serves `ports`.
    /// Answered by a [`Survey`].
    Survey { origins: Vec<(String, Option<PathBuf>)>, ports: Vec<u16> },
    /// Comes before the bundle or the edit that names the picture.
    Keep { picture: Picture },
    /// Answered once it is on disk.
    Hand { bundle: Bundle },
    /// Takes a note back, unless an agent has it. Answers whether it is gone from there.
    Recall { note: NoteId },
    /// Answered by a [`Standing`] for each note.
    Report { notes: Vec<NoteId> },
    /// Answered by a [`Location`].
    Place { project: PathBuf, element: Box<MarkedElement> },
}

impl Errand {
    /// Whether it reads or writes notes, and so must keep its place among the calls that do.
    pub fn is_ordered(&self) -> bool {
        matches!(self, Self::Hand { .. } | Self::Recall { .. } | Self::Report { .. })
    }
}

#[apply(wire_struct!)]
pub struct Survey {
    /// Deadlines come by this clock.
    pub now: Millis,
    /// The ports that a process in a project serves.
    pub served: Vec<(u16, PathBuf)>,
}

/// Notes of one page, on their way to the machine of their project.
#[apply(wire_struct!)]
pub struct Bundle {
    pub id: ActionId,
    pub title: String,
    pub live: bool,
    pub notes: Vec<Note>,
}

/// What has become of a note there.
#[apply(wire_enum!)]
pub enum Standing {
    Here(Box<Note>),
    /// It was deleted there, or has expired.
    Removed,
    /// The store has never had it: perhaps its container was made anew.
    Unknown,
}
