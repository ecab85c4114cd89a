//! Notes from a file, which may be ahead of ours or behind them.

use anyhow::Result;
use serde::Serialize;

use super::{Depth, Store, StoredNote, Survive};
use crate::model::*;

/// What became of a file's notes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Imported {
    pub added: usize,
    /// Known before, and the file had something newer.
    pub updated: usize,
    pub unchanged: usize,
}

impl Store {
    /// Adds or updates notes, each given with its page's title, and counts them into `imported`.
    pub fn import(&self, notes: Vec<(PageLine, Note)>, imported: &mut Imported) -> Result<()> {
        self.write(Survive::PowerCut, |tx| {
            for (title, theirs) in notes {
                let Some(mut ours) = tx.find(&theirs.draft.id, Depth::Whole)? else {
                    // Notes that were sent together share a picture, and one agent takes them all.
                    let together = theirs.screenshot.as_ref().map(PictureId::as_str);
                    let submission = ActionId::named(together.unwrap_or(theirs.draft.id.as_str()));
                    tx.insert(StoredNote::new(theirs, submission), &title, EventKind::Imported)?;
                    imported.added += 1;
                    continue;
                };
                let next =
                    ours.note.apply(&Action::Merge(theirs.into(), CopySource::File), tx.now)?;
                if next.events.is_empty() {
                    imported.unchanged += 1;
                } else {
                    imported.updated += 1;
                }
                tx.save(&mut ours, next)?;
            }
            Ok(())
        })
    }
}
