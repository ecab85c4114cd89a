//! A note: what the person made, and what has happened to it since.

use std::{fmt, path::PathBuf};

use super::{wire::*, *};

#[apply(wire_word!)]
pub enum Intent {
    Fix,
    Change,
    Question,
    Approve,
}

#[apply(wire_word!)]
pub enum Severity {
    Blocking,
    Important,
    Suggestion,
}

#[apply(wire_word!)]
#[derive(schemars::JsonSchema, clap::ValueEnum)]
pub enum Status {
    Pending,
    Acknowledged,
    Resolved,
    Accepted,
    Dismissed,
}

impl Status {
    /// Whether an agent still has work to do on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Acknowledged)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// One thought, as the person made it.
#[apply(wire_struct!)]
pub struct Draft {
    pub id: NoteId,
    /// The number on the pin and in the picture. It counts up on each page and never changes.
    pub number: u32,
    /// The person's words, and the only field that is.
    pub comment: String,
    pub intent: Option<Intent>,
    pub severity: Option<Severity>,
    /// At least one.
    pub marks: Vec<Mark>,
    pub viewport: Viewport,
    /// Pictures that the person pasted or dropped.
    #[serde(default)]
    pub references: Vec<PictureId>,
    /// The last clicks before the mark, oldest first.
    #[serde(default, deserialize_with = "first::<8, _, _>")]
    pub steps: Vec<PageLine>,
    /// Console errors and failed requests since the overlay opened.
    #[serde(default, deserialize_with = "first::<20, _, _>")]
    pub console: Vec<PageLine>,
}

impl Draft {
    /// Every picture that it names.
    pub fn pictures(&self) -> impl Iterator<Item = &PictureId> {
        let crops = self.marks.iter().filter_map(|mark| mark.crop.as_ref());
        crops.map(|crop| &crop.picture).chain(&self.references)
    }
}

#[apply(wire_word!)]
pub enum Role {
    Person,
    Agent,
}

/// What a message in a thread did.
#[apply(wire_word!)]
pub enum MessageKind {
    Reply,
    Resolved,
    Dismissed,
    Reopened,
}

#[apply(wire_struct!)]
pub struct ThreadMessage {
    pub role: Role,
    pub kind: MessageKind,
    /// The agent's name.
    pub by: Option<String>,
    /// May be empty, unless it is a reply.
    pub text: String,
    pub at: Millis,
}

/// The agent that has taken a note.
#[apply(wire_struct!)]
pub struct Holder {
    pub id: AgentId,
    pub name: String,
}

/// A tab of a running browser.
#[apply(wire_struct!)]
pub struct TabRef {
    pub browser: BrowserId,
    pub tab: i64,
}

/// A submitted note.
#[apply(wire_struct!)]
pub struct Note {
    #[serde(flatten)]
    pub draft: Draft,
    pub url: PagePassage,
    pub session_id: SessionId,
    pub project: Option<PathBuf>,
    pub tab: Option<TabRef>,
    /// The viewport at Submit, with the marks.
    pub screenshot: Option<PictureId>,
    pub status: Status,
    /// Counts the person's changes, from 1.
    pub revision: u32,
    /// The comments that it had before, in order, by which two copies are compared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<CommentId>,
    /// Whether an agent has been shown this revision.
    pub seen: bool,
    pub holder: Option<Holder>,
    #[serde(default)]
    pub thread: Vec<ThreadMessage>,
    /// The latest check of the fix.
    pub proof: Option<Proof>,
    pub created_at: Millis,
    pub updated_at: Millis,
}

impl Note {
    /// Remembers its comment, if `next` is about to replace it.
    pub fn supersede(&mut self, next: &str) {
        if self.draft.comment != next {
            self.earlier = self.wordings().collect();
        }
    }

    /// Each comment that it has had, ending with today's.
    pub fn wordings(&self) -> impl Iterator<Item = CommentId> {
        self.earlier.iter().cloned().chain([CommentId::named(&self.draft.comment)])
    }

    /// The person's messages in the thread.
    pub fn answers(&self) -> impl Iterator<Item = &ThreadMessage> {
        self.thread.iter().filter(|message| message.role == Role::Person)
    }

    /// Whether an agent has asked something that the person has not answered.
    pub fn awaits_answer(&self) -> bool {
        let asks =
            |last: &ThreadMessage| last.role == Role::Agent && last.kind == MessageKind::Reply;
        self.status.is_open() && self.thread.last().is_some_and(asks)
    }

    /// Every picture that it names.
    pub fn pictures(&self) -> impl Iterator<Item = &PictureId> {
        let proof = self.proof.iter().flat_map(Proof::pictures);
        self.draft.pictures().chain(&self.screenshot).chain(proof)
    }
}
