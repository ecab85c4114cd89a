//! Notes that the host on the person's machine hands to this one.

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::{
    Depth, Entry, Outlast, Store,
    events::log,
    holds::UNACKNOWLEDGED_HOLD,
    person_actions::{accept, answer, edit, record_action},
    sites,
};
use crate::{
    home::HOME_VARIABLE,
    model::*,
    protocol::{Bundle, Standing, check},
};

/// It outlasts the note, and so tells one that was removed from one that never came.
fn receipt(note: &NoteId) -> ActionId {
    ActionId::named(&format!("received {note}"))
}

impl Store {
    /// Stores new notes, and brings known ones up to date. Receiving a bundle again changes nothing.
    pub fn receive(&self, Bundle { id, title, live, notes }: Bundle) -> Result<()> {
        notes.iter().try_for_each(|note| check::draft(&note.draft))?;
        self.once(&id, &[], |db| {
            let (mut added, mut dropped) = (Vec::new(), Vec::new());
            for mut note in notes {
                record_action(db, &receipt(&note.draft.id))?;
                if let Some(known) = Entry::find(db, &note.draft.id, Depth::Whole)? {
                    ensure!(
                        !known.is_remote(),
                        "Both ends use one store. Set {HOME_VARIABLE} for the remote end."
                    );
                    dropped.extend(known.picture_ids());
                    catch_up(db, known, note)?;
                    continue;
                }
                note.session_id = sites::session_id(&note.url, note.project.as_deref());
                sites::join_session(db, &note, &title)?;
                log(db, EventKind::Submitted, &note, None)?;
                added.push(note.draft.id.clone());
                let hold_until = note.holder.as_ref().map(|_| now() + UNACKNOWLEDGED_HOLD);
                Entry { live, hold_until, ..Entry::new(note, id.clone()) }.save_whole(db)?;
            }
            self.announce(db, Occasion::Submitted, &added).map(|()| dropped)
        })
    }

    /// Lets go of a note, unless an agent has taken it. Says whether it is gone from here.
    pub fn give_up(&self, id: &NoteId) -> Result<bool> {
        let dropped = self.write(Outlast::PowerCut, |db| {
            let Some(entry) = Entry::find(db, id, Depth::Outline)? else {
                return Ok(Some(Vec::new()));
            };
            if entry.note.status != Status::Pending || entry.note.holder.is_some() {
                return Ok(None);
            }
            db.prepare_cached("DELETE FROM actions WHERE id = ?")?.execute([receipt(id)])?;
            log(db, EventKind::Moved, &entry.note, None)?;
            entry.delete(db).map(|()| Some(entry.picture_ids()))
        })?;
        dropped.map_or(Ok(false), |dropped| self.discard_unnamed(&dropped).map(|()| true))
    }

    pub fn standings(&self, notes: &[NoteId]) -> Result<Vec<Standing>> {
        self.read(|db| notes.iter().map(|id| standing(db, id)).collect())
    }
}

/// Does what the person did to a note while it was not routed here, or by way of an import.
fn catch_up(db: &Connection, known: Entry, theirs: Note) -> Result<()> {
    let id = theirs.draft.id.clone();
    let current = || Entry::get(db, &id, Depth::Outline);
    let said = |note: &Note| Vec::from_iter(note.answers().map(|answer| answer.text.clone()));
    let (mut heard, told) = (said(&known.note), said(&theirs));
    let has_moved = known.note.project != theirs.project;
    if known.note.draft != theirs.draft {
        edit(db, known, theirs.draft)?;
    }
    for text in told {
        // The two machines stamp one answer with different times.
        match heard.iter().position(|known| *known == text) {
            Some(at) => _ = heard.remove(at),
            None => _ = answer(db, current()?, &text)?,
        }
    }
    if theirs.status == Status::Accepted {
        accept(db, current()?)?;
    }
    if has_moved {
        sites::move_notes(db, vec![current()?], theirs.project.as_deref())?;
    }
    Ok(())
}

fn standing(db: &Connection, id: &NoteId) -> Result<Standing> {
    if let Some(entry) = Entry::find(db, id, Depth::Outline)? {
        return Ok(Standing::Here(Box::new(entry.note)));
    }
    let was_here =
        db.prepare_cached("SELECT 1 FROM actions WHERE id = ?")?.exists([receipt(id)])?;
    Ok(if was_here { Standing::Removed } else { Standing::Unknown })
}
