//! What a host asks of a host on another machine. For all else, it speaks as an extension does.

use crate::model::{wire::*, *};

#[apply(wire_enum!)]
#[serde(tag = "kind")]
pub enum RemoteCall {
    /// States the projects of the origins that are routed there, and asks which projects serve
    /// `ports`. Answered by [`ServedPorts`].
    Routes { origins: Vec<(String, Option<Project>)>, ports: Vec<u16> },
    /// Comes before the bundle or the edit that names the picture.
    StorePicture { picture: Picture },
    /// Answered once it is on disk.
    StoreNotes { bundle: Bundle },
    /// Takes a note back, unless an agent has it. Answers whether it is gone from there.
    Recall { note: NoteId },
    /// Answered by a [`RemoteState`] for each note.
    Report { notes: Vec<NoteId> },
    /// Answered by a [`Location`].
    Place { project: Project, element: Box<MarkedElement> },
}

impl RemoteCall {
    /// Whether it reads or writes notes, and so must keep its place among the calls that do.
    pub fn is_ordered(&self) -> bool {
        matches!(self, Self::StoreNotes { .. } | Self::Recall { .. } | Self::Report { .. })
    }
}

#[apply(wire_struct!)]
pub struct ServedPorts {
    /// The clock that its deadlines follow.
    pub now: Millis,
    /// The ports that a process in a project serves.
    pub served: Vec<(u16, Project)>,
}

/// Notes of one submission, on their way to the machine of their project.
#[apply(wire_struct!)]
pub struct Bundle {
    pub id: ActionId,
    pub title: String,
    pub notes: Vec<Note>,
}

/// What has become of a note there.
#[apply(wire_enum!)]
pub enum RemoteState {
    Here(Box<Note>),
    /// It was deleted there, or has expired.
    Removed,
    /// The store has never had it: perhaps its container was rebuilt.
    Unknown,
}
