//! One stored note, and how its rows are read and written.

use std::path::PathBuf;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::columns::{Json, project_text};
use crate::{model::*, project::Remote, protocol::FailureCode};

/// What the person last did to a note after sending it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    Edited,
    Answered,
    Reopened,
}

/// Where a note's marks are in the code of `project`, one location for each mark.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Located {
    pub project: PathBuf,
    pub marks: Vec<Location>,
}

/// How much of a note to load.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    /// Without anchors, snapshots, trails, context and console lines.
    Outline,
    Whole,
}

/// A note and its bookkeeping.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The order of arrival.
    #[serde(skip)]
    pub sequence: i64,
    #[serde(with = "StoredNote")]
    pub note: Note,
    pub submission: ActionId,
    /// Whether the live switch sent it, and the person has not touched it since.
    pub live: bool,
    /// When the hold ends by itself.
    pub hold_until: Option<Millis>,
    /// Whether the holder has been given this revision.
    pub delivered: bool,
    /// The server that acknowledged what a command holds.
    pub partner: Option<AgentId>,
    pub news: Option<News>,
    pub located: Option<Located>,
}

/// A note with its draft in a field of its own. Flattened, as on the wire, it reads half as fast.
#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(remote = "Note", rename_all = "camelCase")]
struct StoredNote {
    draft: Draft,
    url: PagePassage,
    session_id: SessionId,
    project: Option<PathBuf>,
    tab: Option<TabRef>,
    screenshot: Option<PictureId>,
    status: Status,
    revision: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<CommentId>,
    seen: bool,
    holder: Option<Holder>,
    thread: Vec<ThreadMessage>,
    proof: Option<Proof>,
    created_at: Millis,
    updated_at: Millis,
}

impl Entry {
    pub(super) fn new(note: Note, submission: ActionId) -> Self {
        Self {
            sequence: 0,
            note,
            submission,
            live: false,
            hold_until: None,
            delivered: false,
            partner: None,
            news: None,
            located: None,
        }
    }

    pub(super) fn at(db: &Connection, sequence: i64, depth: Depth) -> Result<Self> {
        let mut select = db.prepare_cached("SELECT entry FROM notes WHERE sequence = ?")?;
        Self::load(db, sequence, select.query_one([sequence], |row| row.get(0))?, depth)
    }

    /// As [`Self::at`] for each, in one statement.
    pub(super) fn all_at(db: &Connection, sequences: &[i64], depth: Depth) -> Result<Vec<Self>> {
        let sql = "SELECT sequence, entry FROM json_each(?) CROSS JOIN notes ON sequence = value";
        let mut select = db.prepare_cached(sql)?;
        let mut rows = select.query([Json(sequences)])?;
        let mut entries = Vec::with_capacity(sequences.len());
        while let Some(row) = rows.next()? {
            entries.push(Self::load(db, row.get(0)?, row.get(1)?, depth)?);
        }
        Ok(entries)
    }

    fn load(
        db: &Connection,
        sequence: i64,
        Json(mut entry): Json<Self>,
        depth: Depth,
    ) -> Result<Self> {
        entry.sequence = sequence;
        if depth == Depth::Whole {
            let mut select = db.prepare_cached("SELECT draft FROM drafts WHERE note = ?")?;
            Json(entry.note.draft) = select.query_one([sequence], |row| row.get(0))?;
        }
        Ok(entry)
    }

    pub(super) fn find(db: &Connection, id: &NoteId, depth: Depth) -> Result<Option<Self>> {
        let mut select = db.prepare_cached("SELECT sequence FROM notes WHERE id = ?")?;
        let sequence = select.query_one([id], |row| row.get(0)).optional()?;
        sequence.map(|sequence| Self::at(db, sequence, depth)).transpose()
    }

    pub(super) fn get(db: &Connection, id: &NoteId, depth: Depth) -> Result<Self> {
        Self::find(db, id, depth)?.ok_or_else(|| {
            let message = format!(
                "There is no note {id}: it was deleted, or the id is wrong. Use the `id` of a \
                 note from read_annotations or `annotation-overlay list`."
            );
            FailureCode::NotFound.because(message).into()
        })
    }

    /// The entries whose sequences `sql` selects.
    pub(super) fn select(
        db: &Connection,
        sql: &str,
        params: impl rusqlite::Params,
        depth: Depth,
    ) -> Result<Vec<Self>> {
        let mut select = db.prepare_cached(sql)?;
        select.query_map(params, |row| row.get(0))?.map(|at| Self::at(db, at?, depth)).collect()
    }

    /// Writes a new entry, or one whose draft has changed. It must be whole.
    pub(super) fn save_whole(&mut self, db: &Connection) -> Result<()> {
        let whole = self.note.draft.clone();
        outline(&mut self.note.draft);
        self.save(db)?;
        db.prepare_cached("REPLACE INTO drafts VALUES (?, ?)")?
            .execute(params![self.sequence, Json(whole)])?;
        self.save_pictures(db)
    }

    /// Writes an entry that was loaded as an outline.
    pub(super) fn save(&mut self, db: &Connection) -> Result<()> {
        let note = &self.note;
        let open = note.status.is_open();
        // A remote note is held against every agent here, by a holder that never lapses.
        let afar = self.is_remote().then(|| AgentId::of_commands("another machine"));
        let holder = afar.as_ref().or(note.holder.as_ref().map(|holder| &holder.id));
        let sql = if self.sequence == 0 {
            "INSERT INTO notes (session, project, status, question, holder, hold_until, delivered,
                updated_at, entry, id, submission) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        } else {
            "UPDATE notes SET session = ?, project = ?, status = ?, question = ?, holder = ?,
                hold_until = ?, delivered = ?, updated_at = ?, entry = ?
             WHERE id = ? AND submission = ?"
        };
        db.prepare_cached(sql)?.execute(params![
            note.session_id,
            project_text(note.project.as_deref()),
            note.status,
            note.awaits_answer(),
            // A closed note remembers its agent for a reopening, but nobody holds it.
            holder.filter(|_| open),
            self.hold_until.filter(|_| open && afar.is_none()),
            self.delivered,
            note.updated_at,
            Json(&*self),
            note.draft.id,
            self.submission,
        ])?;
        if self.sequence == 0 {
            self.sequence = db.last_insert_rowid();
        }
        Ok(())
    }

    /// As [`Self::save`], for a change that no other column repeats. It leaves the indexes alone.
    pub(super) fn save_unindexed(&self, db: &Connection) -> Result<()> {
        db.prepare_cached("UPDATE notes SET entry = ? WHERE sequence = ?")?
            .execute(params![Json(self), self.sequence])?;
        Ok(())
    }

    /// Records which pictures the note names now.
    pub(super) fn save_pictures(&self, db: &Connection) -> Result<()> {
        db.prepare_cached("DELETE FROM pictures WHERE note = ?")?.execute([self.sequence])?;
        let mut insert = db.prepare_cached("INSERT OR IGNORE INTO pictures VALUES (?, ?)")?;
        for picture in self.note.pictures() {
            insert.execute(params![self.sequence, picture])?;
        }
        Ok(())
    }

    pub(super) fn delete(&self, db: &Connection) -> Result<()> {
        db.prepare_cached("DELETE FROM notes WHERE sequence = ?")?.execute([self.sequence])?;
        Ok(())
    }

    pub(super) fn picture_ids(&self) -> Vec<PictureId> {
        self.note.pictures().cloned().collect()
    }

    /// Whether it is for the agents of another machine.
    pub fn is_remote(&self) -> bool {
        Remote::of(self.note.project.as_deref()).is_some()
    }

    pub fn is_held_by(&self, agent: &AgentId) -> bool {
        self.note.holder.as_ref().is_some_and(|holder| &holder.id == agent)
    }
}

fn outline(draft: &mut Draft) {
    draft.console.clear();
    for mark in &mut draft.marks {
        for element in [&mut mark.element, &mut mark.from].into_iter().flatten() {
            element.anchor = None;
            element.snapshot = None;
            element.context = None;
            element.trail = None;
        }
    }
}
