//! The result of a read or a watch.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{Agent, Annotations, Memory, Receipt};
use crate::{
    housekeeping,
    model::*,
    project::Scope,
    store::{Entry, Withdrawal},
};

#[serde_with::skip_serializing_none]
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Feedback {
    pub count: usize,
    pub annotations: Annotations,
    /// Notes that this agent had taken, and the person has deleted since.
    pub deleted: Option<Vec<Withdrawal>>,
    pub next_cursor: Option<String>,
    /// Whether another watch would return at once.
    pub more: Option<bool>,
    pub timeout: Option<bool>,
    /// In an empty result: the open notes of other projects.
    pub elsewhere: Option<u32>,
    /// How to go on.
    pub hint: Option<String>,
    /// A wrong setting, or a damaged store.
    pub warning: Option<String>,
    /// That of the latest note here.
    #[serialize_always]
    pub screenshot_path: Option<PathBuf>,
    /// This agent's latest capture.
    #[serialize_always]
    pub after_screenshot_path: Option<PathBuf>,
    #[serialize_always]
    pub after_screenshot_tab_url: Option<PagePassage>,
    /// The pictures worth showing beside the text, the most useful first.
    #[serde(skip)]
    pub illustrations: Vec<Illustration>,
    #[serde(skip)]
    pub receipt: Receipt,
}

/// A picture, and what it shows.
#[derive(Debug, Clone)]
pub struct Illustration {
    pub caption: String,
    pub picture: PictureId,
}

impl Agent {
    /// Wraps up `annotations`, which present `notes`, and remembers them as shown.
    pub(super) fn feedback(&self, notes: Vec<Shown>, annotations: Annotations) -> Feedback {
        let screenshot = notes.iter().rev().find_map(|note| note.screenshot.clone());
        let viewport = screenshot.clone().map(|picture| Illustration {
            caption: "The page at Submit, with the marks".into(),
            picture,
        });
        let mut memory = self.memory();
        memory.remember(&notes);
        let own = notes.into_iter().flat_map(|note| note.illustrations);
        Feedback {
            count: annotations.len(),
            annotations,
            warning: housekeeping::run_if_due(&self.home, &self.store)
                .err()
                .map(|error| format!("{error:#}"))
                .or_else(|| self.store.warning()),
            screenshot_path: screenshot.and_then(|id| self.store.pictures().path(&id)),
            after_screenshot_path: memory.capture.as_ref().map(|capture| capture.path.clone()),
            after_screenshot_tab_url: memory
                .capture
                .as_ref()
                .map(|capture| capture.tab_url.clone()),
            illustrations: viewport.into_iter().chain(own).collect(),
            ..Feedback::default()
        }
    }

    /// Says in an empty result what waits out of sight, so that no note is silently missed.
    pub(super) fn explain_empty(&self, feedback: &mut Feedback, scope: &Scope) -> Result<()> {
        if feedback.count > 0 || feedback.deleted.is_some() {
            return Ok(());
        }
        let here = self.store.counts(scope)?.open;
        let elsewhere = self.store.counts(&Scope::EVERYTHING)?.open.saturating_sub(here);
        feedback.elsewhere = Some(elsewhere);
        let mut hints = Vec::new();
        if elsewhere > 0 {
            hints.push(format!(
                "Open notes in other projects: {elsewhere}. Read with `all` to see them, or give \
                 `project` if you work in one."
            ));
        }
        if here > 0 {
            hints.push(format!("Open notes here that are taken or filtered out: {here}."));
        }
        feedback.hint = Some(hints.join(" ")).filter(|hint| !hint.is_empty());
        Ok(())
    }
}

/// What is kept of a note once it has become an annotation.
pub(super) struct Shown {
    id: NoteId,
    revision: u32,
    open: bool,
    screenshot: Option<PictureId>,
    illustrations: Vec<Illustration>,
}

impl Memory {
    pub(super) fn remember(&mut self, notes: &[Shown]) {
        let open = notes.iter().filter(|note| note.open);
        self.shown.extend(open.map(|note| (note.id.clone(), note.revision)));
    }
}

impl Shown {
    pub fn of(Entry { note, .. }: &Entry) -> Self {
        let Draft { id, number, marks, references, .. } = &note.draft;
        let crop = marks.iter().find_map(|mark| mark.crop.as_ref());
        let crop = crop.map(|crop| (format!("Note {number}"), &crop.picture));
        let references = references.iter().map(|id| (format!("Reference for note {number}"), id));
        let illustration =
            |(caption, id): (_, &PictureId)| Illustration { caption, picture: id.clone() };
        Self {
            id: id.clone(),
            revision: note.revision,
            open: note.status.is_open(),
            screenshot: note.screenshot.clone(),
            illustrations: crop.into_iter().chain(references).map(illustration).collect(),
        }
    }
}
