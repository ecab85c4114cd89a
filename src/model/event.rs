//! The log of what happened to notes.

use std::path::PathBuf;

use super::{wire::*, *};

#[apply(wire_word!)]
pub enum EventKind {
    Submitted,
    /// A file brought it, or a later state of it.
    Imported,
    Edited,
    Answered,
    Accepted,
    Reopened,
    Deleted,
    /// It now belongs to another project.
    Moved,
    Seen,
    Taken,
    Released,
    Acknowledged,
    Replied,
    Resolved,
    Dismissed,
    Verified,
}

#[apply(wire_struct!)]
pub struct Event {
    /// Grows with every event and is never used again.
    pub sequence: i64,
    pub at: Millis,
    #[serde(rename = "type")]
    pub kind: EventKind,
    pub annotation_id: NoteId,
    pub session_id: SessionId,
    pub url: String,
    pub project: Option<PathBuf>,
    /// The agent's name, when an agent did it.
    pub by: Option<String>,
}

/// What the person did, as webhooks tell it.
#[apply(wire_word!)]
pub enum Occasion {
    Submitted,
    Answered,
    Reopened,
}
