//! Notes from a file, which may be ahead of ours or behind them.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use super::{Depth, Store, StoredNote, Survive, Transaction};
use crate::model::*;

/// A file's note, with the project and the address that it is to have here.
pub struct Incoming {
    pub note: Note,
    /// Of its page.
    pub title: PageLine,
    /// Whether its author had not submitted it to a store.
    pub is_draft: bool,
    /// Whether the user asked for this address, so that it also applies to a note that is here.
    pub is_url_mapped: bool,
}

/// What became of a file's notes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Imported {
    pub added: usize,
    /// Known before, and the file had something newer.
    pub updated: usize,
    /// Known before, in another project or on another origin.
    pub moved: usize,
    pub unchanged: usize,
}

impl Store {
    /// Adds, moves or updates notes, and counts them into `imported`. If the file is a `submission`,
    /// its new notes count as submitted.
    pub fn import(
        &self,
        notes: Vec<Incoming>,
        submission: Option<&ActionId>,
        imported: &mut Imported,
    ) -> Result<()> {
        let mut highest: HashMap<_, u32> = HashMap::new();
        for Incoming { note, .. } in &notes {
            let number = highest.entry(note.url.clone()).or_default();
            *number = note.draft.number.max(*number);
        }
        self.write(Survive::PowerCut, |tx| {
            for incoming in notes {
                let Some(mut ours) = tx.find(&incoming.note.draft.id, Depth::Whole)? else {
                    let reserved = highest[&incoming.note.url];
                    tx.add_imported(incoming, submission, reserved)?;
                    imported.added += 1;
                    continue;
                };
                let is_moved = tx.move_imported(&mut ours, &incoming)?;
                *match (is_moved, tx.update_imported(&mut ours, incoming)?) {
                    (true, _) => &mut imported.moved,
                    (false, true) => &mut imported.updated,
                    (false, false) => &mut imported.unchanged,
                } += 1;
            }
            Ok(())
        })
    }
}

impl Transaction<'_> {
    fn add_imported(
        &mut self,
        incoming: Incoming,
        submission: Option<&ActionId>,
        reserved: u32,
    ) -> Result<()> {
        let Incoming { note, title, is_draft, .. } = incoming;
        // Notes that were sent together share a picture, and one agent takes them all.
        let together = note.screenshot.as_ref().map_or(note.draft.id.as_str(), PictureId::as_str);
        let (submission, event) = match submission {
            Some(id) => (id.clone(), EventKind::Submitted),
            None => (ActionId::named(together), EventKind::Imported),
        };
        let imported_drafts = Vec::from_iter(is_draft.then(|| note.draft.version()));
        let mut new =
            StoredNote { is_imported: true, imported_drafts, ..StoredNote::new(note, submission) };
        self.ensure_own_number(&mut new, reserved)?;
        self.insert(new, &title, event)
    }

    /// Importing again corrects an import in the wrong folder. A note that was made here keeps its
    /// project, wherever a copy of it is imported.
    fn move_imported(&mut self, ours: &mut StoredNote, incoming: &Incoming) -> Result<bool> {
        let mut copy = incoming.note.clone();
        if !ours.is_imported || copy.project.is_none() {
            copy.project.clone_from(&ours.note.project);
        }
        let changes_project = copy.project != ours.note.project;
        // The address of a file follows its project.
        if !(incoming.is_url_mapped || changes_project && copy.url.starts_with("file:")) {
            copy.url = ours.note.url.clone();
        }
        if ours.note.is_remote() || !changes_project && copy.url == ours.note.url {
            return Ok(false);
        }
        self.tell_holder(&ours.note, true)?;
        self.apply(ours, &Action::Reimport(copy.into())).map(|()| true)
    }

    fn update_imported(&mut self, ours: &mut StoredNote, incoming: Incoming) -> Result<bool> {
        let Incoming { note: theirs, is_draft, .. } = incoming;
        // The author of a draft may have changed it further before submitting it.
        if theirs.has_history() || !is_draft && ours.imported_drafts.is_empty() {
            let next =
                ours.note.apply(&Action::Merge(theirs.into(), CopySource::File), self.now)?;
            let is_changed = !next.events.is_empty();
            return self.save(ours, next).map(|()| is_changed);
        }
        let Some(action) = ours.note.action_for_draft(&theirs.draft, &ours.imported_drafts) else {
            return Ok(false);
        };
        ours.imported_drafts.push(theirs.draft.version());
        self.act(ours, &action).map(|()| true)
    }
}
