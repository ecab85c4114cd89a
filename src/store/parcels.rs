//! What is owed to other machines. A parcel is queued in the transaction of the person's action,
//! and stays until that machine has it on disk.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{Depth, Entry, Outlast, Store, columns::Json, sites};
use crate::{model::*, project::Remote, protocol::Bundle};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Parcel {
    Hand(Bundle),
    /// An edit's pictures are in the store, and not in here.
    Act {
        id: ActionId,
        note: NoteId,
        action: PersonAction,
    },
    /// The note moves to `to` once its machine has let go of it, so no two agents can have it.
    Recall {
        note: NoteId,
        to: Option<PathBuf>,
    },
}

/// A parcel, and its place in the queue.
pub struct Queued {
    sequence: i64,
    pub parcel: Parcel,
}

/// A machine's queue goes by the name of its root.
fn key(remote: &Remote) -> String {
    remote.project(None).to_string_lossy().into()
}

pub(super) fn queue(db: &Connection, remote: &Remote, parcel: &Parcel) -> Result<()> {
    let note = match parcel {
        Parcel::Hand(_) => None,
        Parcel::Act { note, .. } | Parcel::Recall { note, .. } => Some(note),
    };
    db.prepare_cached("INSERT INTO parcels (remote, note, parcel) VALUES (?, ?, ?)")?
        .execute(params![key(remote), note, Json(parcel)])?;
    Ok(())
}

/// Queues notes of one session as they stand, if their project is on another machine.
pub(super) fn hand_over(db: &Connection, project: Option<&Path>, notes: &[NoteId]) -> Result<()> {
    let Some(remote) = Remote::of(project) else { return Ok(()) };
    let entries = notes.iter().map(|id| Entry::get(db, id, Depth::Whole));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let Some(first) = entries.first() else { return Ok(()) };
    let (title, live) = (sites::title(db, &first.note.session_id)?, first.live);
    let notes = entries.into_iter().map(|entry| entry.note).collect();
    queue(db, &remote, &Parcel::Hand(Bundle { id: ActionId::random(), title, live, notes }))
}

/// Queues an action, if its note is on another machine.
pub(super) fn pass_on(db: &Connection, note: &Note, action: &PersonAction) -> Result<()> {
    let Some(remote) = Remote::of(note.project.as_deref()) else { return Ok(()) };
    let action = match action {
        PersonAction::Edit { draft, .. } => {
            PersonAction::Edit { draft: draft.clone(), pictures: Vec::new() }
        }
        other => other.clone(),
    };
    let (id, note) = (ActionId::random(), note.draft.id.clone());
    queue(db, &remote, &Parcel::Act { id, note, action })
}

pub(super) fn is_owed(db: &Connection, remote: &Remote) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM parcels WHERE remote = ?")?.exists([key(remote)])?)
}

/// Sends a note anew to a machine that has lost it. It now holds all that was queued for it.
pub(super) fn hand_over_again(db: &Connection, remote: &Remote, id: &NoteId) -> Result<()> {
    let Some(mut entry) = Entry::find(db, id, Depth::Outline)? else { return Ok(()) };
    if !remote.has(entry.note.project.as_deref()) || !entry.note.status.is_open() {
        return Ok(());
    }
    db.prepare_cached("DELETE FROM parcels WHERE note = ?")?.execute([id])?;
    entry.release(db)?;
    hand_over(db, entry.note.project.as_deref(), std::slice::from_ref(id))
}

/// How a machine answered a parcel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reception {
    Done,
    /// The note of a recall is an agent's by now.
    Kept,
    /// It does not have the note.
    Missing,
}

impl Store {
    /// The oldest parcel for `remote`. Each host may send it, since a second arrival does nothing.
    pub fn next_parcel(&self, remote: &Remote) -> Result<Option<Queued>> {
        self.read(|db| {
            let sql = "SELECT sequence, parcel FROM parcels WHERE remote = ? ORDER BY sequence";
            let first = db.prepare_cached(sql)?.query_row([key(remote)], |row| {
                let (sequence, Json(parcel)) = row.try_into()?;
                Ok(Queued { sequence, parcel })
            });
            Ok(first.optional()?)
        })
    }

    pub fn settle_parcel(&self, remote: &Remote, queued: &Queued, how: Reception) -> Result<()> {
        self.write(Outlast::PowerCut, |db| {
            let sql = "DELETE FROM parcels WHERE sequence = ?";
            if db.prepare_cached(sql)?.execute([queued.sequence])? == 0 {
                return Ok(());
            }
            match (&queued.parcel, how) {
                (Parcel::Act { note, .. }, Reception::Missing) => hand_over_again(db, remote, note),
                (Parcel::Recall { note, to }, Reception::Done) => {
                    // What the person did meanwhile travels with the note.
                    db.prepare_cached("DELETE FROM parcels WHERE note = ?")?.execute([note])?;
                    let entry = Entry::find(db, note, Depth::Outline)?;
                    sites::move_notes(db, Vec::from_iter(entry), to.as_deref())
                }
                _ => Ok(()),
            }
        })
    }

    /// Takes back the notes of every machine that is not among `remotes`. Says whether it had to.
    pub fn keep_remotes(&self, remotes: &[Remote]) -> Result<bool> {
        let forgotten = self.read(|db| {
            let sql = "SELECT project FROM tallies WHERE notes > 0
                UNION SELECT project FROM choices UNION SELECT remote FROM parcels";
            let mut forgotten = Vec::new();
            for project in db.prepare_cached(sql)?.query_map([], |row| row.get::<_, String>(0))? {
                let project = project?;
                let remote = Remote::of(Some(project.as_ref()));
                let remote = remote.filter(|remote| !remotes.contains(remote));
                forgotten.extend(remote.map(|remote| (remote, project)));
            }
            Ok(forgotten)
        })?;
        for (remote, project) in &forgotten {
            self.write(Outlast::PowerCut, |db| {
                db.execute("DELETE FROM parcels WHERE remote = ?", [key(remote)])?;
                db.execute("DELETE FROM choices WHERE project = ?", [project])?;
                let all = "SELECT sequence FROM notes WHERE project = ?";
                sites::move_notes(db, Entry::select(db, all, [project], Depth::Outline)?, None)
            })?;
        }
        Ok(!forgotten.is_empty())
    }
}
