//! Our copy of a note that another machine's agents work on.
//!
//! That machine says how the work stands. It cannot touch another note, or the person's words.

use anyhow::Result;
use rusqlite::Connection;

use super::{Depth, Entry, Outlast, Store, events::log, parcels};
use crate::{model::*, project::Remote, protocol::Standing};

impl Store {
    /// The notes on `remote` that pins can show.
    pub fn notes_on(&self, remote: &Remote) -> Result<Vec<NoteId>> {
        let mut projects = self.projects()?;
        projects.retain(|project| remote.has(Some(project)));
        self.read(|db| {
            let sql = "SELECT id FROM notes WHERE project = ? AND status <> 'accepted'";
            let (mut select, mut ids) = (db.prepare_cached(sql)?, Vec::new());
            for project in projects {
                for id in select.query_map([project.to_string_lossy()], |row| row.get(0))? {
                    ids.push(id?);
                }
            }
            Ok(ids)
        })
    }

    /// Follows what `remote` says of its notes, whose ids and pictures must be ours already.
    /// Gives false, and does nothing, if it has yet to hear of something that the person did.
    pub fn mirror(&self, remote: &Remote, report: Vec<(NoteId, Standing)>) -> Result<bool> {
        let dropped = self.write(Outlast::Crash, |db| {
            if parcels::is_owed(db, remote)? {
                return Ok(None);
            }
            let mut dropped = Vec::new();
            for (id, standing) in report {
                let entry = Entry::find(db, &id, Depth::Outline)?;
                let Some(entry) = entry.filter(|own| remote.has(own.note.project.as_deref()))
                else {
                    continue;
                };
                dropped.extend(entry.picture_ids());
                match standing {
                    Standing::Here(theirs) => follow(db, entry, *theirs)?,
                    Standing::Unknown => parcels::hand_over_again(db, remote, &id)?,
                    Standing::Removed if entry.note.status == Status::Accepted => {}
                    Standing::Removed => {
                        log(db, EventKind::Deleted, &entry.note, None)?;
                        entry.delete(db)?;
                    }
                }
            }
            Ok(Some(dropped))
        })?;
        dropped.map_or(Ok(false), |dropped| self.discard_unnamed(&dropped).map(|()| true))
    }
}

fn follow(db: &Connection, mut entry: Entry, theirs: Note) -> Result<()> {
    let before = entry.note.clone();
    let note = &mut entry.note;
    // Only the person accepts.
    note.status = match (before.status, theirs.status) {
        (Status::Accepted, _) => Status::Accepted,
        (_, Status::Accepted) => Status::Resolved,
        (_, status) => status,
    };
    note.thread = interleave(&before, theirs.thread);
    (note.seen, note.holder, note.proof) = (theirs.seen, theirs.holder, theirs.proof);
    if *note == before {
        return Ok(());
    }
    note.updated_at = now();
    log(db, event_between(&before, note), note, note.holder.as_ref().or(before.holder.as_ref()))?;
    entry.save(db)?;
    entry.save_pictures(db)
}

/// The agents' messages from `theirs` and the person's from `ours`, in their order.
fn interleave(ours: &Note, theirs: Vec<ThreadMessage>) -> Vec<ThreadMessage> {
    let mut own: Vec<_> = ours.answers().cloned().collect();
    let keep = |message: ThreadMessage| match message.role {
        Role::Agent => Some(message),
        // An answer that crossed a resolve has reopened the note there.
        Role::Person => {
            let at = own.iter().position(|own| own.text == message.text)?;
            Some(ThreadMessage { kind: message.kind, ..own.remove(at) })
        }
    };
    let mut thread: Vec<_> = theirs.into_iter().filter_map(keep).collect();
    thread.extend(own);
    thread
}

fn event_between(before: &Note, after: &Note) -> EventKind {
    match Some(after.status).filter(|&status| status != before.status) {
        Some(Status::Acknowledged) => EventKind::Acknowledged,
        Some(Status::Resolved | Status::Accepted) => EventKind::Resolved,
        Some(Status::Dismissed) => EventKind::Dismissed,
        _ if after.thread != before.thread => EventKind::Replied,
        _ if after.proof != before.proof => EventKind::Verified,
        _ if after.holder == before.holder => EventKind::Seen,
        _ if after.holder.is_some() => EventKind::Taken,
        _ => EventKind::Released,
    }
}
