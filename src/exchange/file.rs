//! A note as an exported file holds it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    model::*,
    project::Remote,
    protocol::{Failure, FailureCode, check},
    store::session_id,
};

pub const FORMAT: &str = "annotation-overlay";
/// Raised whenever an older program would misread a file.
pub const VERSION: u32 = 1;

const THREAD_MESSAGES: usize = 2_000;
/// Pin numbers and revisions count on from an imported one, and must have room to.
const HIGHEST_COUNT: u32 = 1_000_000_000;

/// A note without what means something on one machine only: its tab, holder and session.
/// A submission's notes are drafts, and have none of the other fields.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a note")]
pub struct SharedNote {
    #[serde(flatten)]
    pub draft: Draft,
    pub url: Option<PagePassage>,
    #[serde(default)]
    pub title: PageLine,
    /// Where the project was on the machine that wrote the file.
    pub project: Option<String>,
    pub screenshot: Option<PictureId>,
    pub status: Option<Status>,
    pub revision: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<CommentId>,
    #[serde(default)]
    pub thread: Vec<ThreadMessage>,
    pub proof: Option<Proof>,
    pub created_at: Option<Millis>,
    pub updated_at: Option<Millis>,
}

impl SharedNote {
    pub fn of(note: Note, title: &str) -> Self {
        Self {
            draft: note.draft,
            url: Some(note.url),
            title: title.into(),
            project: (note.project.as_deref().and_then(Remote::path_of))
                .map(|root| root.to_string_lossy().into()),
            screenshot: note.screenshot,
            status: Some(note.status),
            revision: Some(note.revision),
            earlier: note.earlier,
            thread: note.thread,
            proof: note.proof,
            created_at: Some(note.created_at),
            updated_at: Some(note.updated_at),
        }
    }

    pub fn check(&self) -> Result<(), Failure> {
        check::draft(&self.draft)?;
        self.url.as_deref().map(check::address).transpose()?;
        if self.draft.number.max(self.revision.unwrap_or(0)) > HIGHEST_COUNT {
            let message = format!("`number` and `revision` must be at most {HIGHEST_COUNT}.");
            return Err(FailureCode::TooLarge.because(message));
        }
        let advice = "Remove the oldest";
        check::at_most(self.thread.len(), THREAD_MESSAGES, "messages in one thread", advice)?;
        self.thread.iter().try_for_each(|message| check::words(&message.text))
    }

    /// The note as it stands in `project` on this machine.
    pub fn into_note(mut self, project: Option<&Path>) -> Note {
        if let Some((from, to)) = self.project.take().zip(project) {
            self.move_paths(&from, to);
        }
        let url = self.url.unwrap_or_default();
        let created_at = self.created_at.unwrap_or_else(now);
        Note {
            draft: self.draft,
            session_id: session_id(&url, project),
            url,
            project: project.map(Path::to_owned),
            tab: None,
            screenshot: self.screenshot,
            // The agent that was at work on it is not on this machine.
            status: self.status.filter(|status| !status.is_open()).unwrap_or(Status::Pending),
            revision: self.revision.unwrap_or(1),
            earlier: self.earlier,
            seen: false,
            holder: None,
            thread: self.thread,
            proof: self.proof,
            created_at,
            updated_at: self.updated_at.unwrap_or(created_at),
        }
    }

    /// Makes the paths that lay in the author's project lie in this machine's.
    fn move_paths(&mut self, from: &str, to: &Path) {
        // The author's system may separate paths with the other slash.
        let root = format!("{}/", from.replace('\\', "/").trim_matches('/'));
        let moved = |path: &str| {
            let path = path.replace('\\', "/");
            let inside = path.trim_start_matches('/').strip_prefix(&root)?;
            Some(to.join(inside))
        };
        let marks = self.draft.marks.iter_mut();
        for element in marks.flat_map(|mark| [&mut mark.element, &mut mark.from]).flatten() {
            for frame in element.trail.iter_mut().flat_map(|trail| &mut trail.frames) {
                if let Some(path) = moved(&frame.file) {
                    frame.file = (*path.to_string_lossy()).into();
                }
            }
            for rule in element.context.iter_mut().flat_map(|context| &mut context.rules) {
                if let Some(path) = rule.file.as_deref().and_then(moved) {
                    rule.file = Some((*path.to_string_lossy()).into());
                }
            }
        }
        let moved_page = |page: Url| {
            let path = percent_encoding::percent_decode_str(page.path()).decode_utf8().ok()?;
            let mut moved = Url::from_file_path(moved(&path)?).ok()?;
            moved.set_query(page.query());
            moved.set_fragment(page.fragment());
            Some(moved.as_str().into())
        };
        let page = self.url.as_deref().and_then(|url| Url::parse(url).ok());
        if let Some(url) = page.filter(|page| page.scheme() == "file").and_then(moved_page) {
            self.url = Some(url);
        }
    }
}
