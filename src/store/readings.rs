//! What reading leaves on a note: that it was seen, and where it is in the code.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Depth, Entry, Located, Outlast, Store, columns::Json, events::log};
use crate::model::*;

/// What one read adds to one revision of a note.
pub struct Reading {
    id: NoteId,
    revision: u32,
    unread: bool,
    /// Whether the reader is given the note. It may only have been loaded with others.
    pub is_given: bool,
    /// Newly found, and kept so that the project is searched once.
    pub located: Option<Located>,
}

impl Reading {
    pub fn of(entry: &Entry, reader: &AgentId) -> Self {
        let (id, revision) = (entry.note.draft.id.clone(), entry.note.revision);
        Self { id, revision, unread: entry.is_unread(reader), is_given: false, located: None }
    }
}

impl Entry {
    /// Whether the store has yet to learn that `reader` has read it.
    fn is_unread(&self, reader: &AgentId) -> bool {
        let is_owed = self.is_held_by(reader) && !self.delivered;
        self.note.status.is_open() && (!self.note.seen || is_owed)
    }
}

impl Store {
    /// The whole draft of each entry, unless its note has changed since it was loaded.
    pub fn whole_drafts<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Result<Vec<Option<Draft>>> {
        self.read(|db| {
            let mut select = db.prepare_cached(
                "SELECT draft FROM notes JOIN drafts ON note = sequence
                 WHERE id = ? AND entry ->> '$.note.revision' = ?",
            )?;
            let whole = |Entry { note, .. }: &Entry| {
                let row = select.query_one(params![note.draft.id, note.revision], |row| row.get(0));
                Ok(row.optional()?.map(|Json(draft)| draft))
            };
            entries.map(whole).collect()
        })
    }

    /// Adds each reading to its note, and says whether one is now seen.
    pub fn record(&self, reader: &Holder, mut readings: Vec<Reading>) -> Result<bool> {
        readings.retain(|one| (one.is_given && one.unread) || one.located.is_some());
        if readings.is_empty() {
            return Ok(false);
        }
        self.write(Outlast::Crash, |db| {
            readings.into_iter().try_fold(false, |seen, one| Ok(add(db, reader, one)? | seen))
        })
    }
}

/// Says whether it marked the note as seen. One that has changed since is left alone.
fn add(db: &Connection, reader: &Holder, reading: Reading) -> Result<bool> {
    let is_same = |entry: &Entry| entry.note.revision == reading.revision && !entry.is_remote();
    let Some(mut entry) = Entry::find(db, &reading.id, Depth::Outline)?.filter(is_same) else {
        return Ok(false);
    };
    entry.located = reading.located.or(entry.located);
    let sees = reading.is_given && entry.is_unread(&reader.id);
    if sees {
        entry.note.seen = true;
        log(db, EventKind::Seen, &entry.note, Some(reader))?;
    }
    if sees && entry.is_held_by(&reader.id) {
        entry.delivered = true;
        entry.save(db)?;
    } else {
        entry.save_unindexed(db)?;
    }
    Ok(sees)
}
