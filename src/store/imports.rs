//! Notes from a file, which may be ahead of ours or behind them.

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::{
    Depth, Entry, News, Outlast, Store, events::log, parcels, person_actions::renew, sites,
};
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
        let dropped = self.write(Outlast::PowerCut, |db| {
            let mut dropped = Vec::new();
            for (title, theirs) in notes {
                let Some(mut entry) = Entry::find(db, &theirs.draft.id, Depth::Whole)? else {
                    sites::join_session(db, &theirs, &title)?;
                    // Notes that were sent together share a picture, and one agent takes them all.
                    let together = theirs.screenshot.as_ref().map(PictureId::as_str);
                    let submission = ActionId::named(together.unwrap_or(theirs.draft.id.as_str()));
                    save(db, Entry::new(theirs, submission))?;
                    imported.added += 1;
                    continue;
                };
                let before = entry.note.clone();
                merge(&mut entry, theirs);
                if entry.note == before {
                    imported.unchanged += 1;
                } else {
                    dropped.extend(before.pictures().cloned());
                    let Note { draft: Draft { id, .. }, project, .. } = before;
                    save(db, entry)?;
                    parcels::hand_over(db, project.as_deref(), &[id])?;
                    imported.updated += 1;
                }
            }
            Ok(dropped)
        })?;
        self.discard_unnamed(&dropped)
    }
}

fn save(db: &Connection, mut entry: Entry) -> Result<()> {
    log(db, EventKind::Imported, &entry.note, None)?;
    entry.save_whole(db)?;
    // Expiry counts from now, or an old file's closed notes would go within the hour.
    db.prepare_cached("UPDATE notes SET updated_at = ? WHERE sequence = ?")?
        .execute(params![now(), entry.sequence])?;
    Ok(())
}

/// How far a note has come. Two machines' clocks differ, so time only settles a tie.
fn progress(note: &Note) -> impl Ord + use<> {
    let stage = match note.status {
        Status::Pending | Status::Acknowledged => 0,
        Status::Resolved => 1,
        Status::Dismissed => 2,
        Status::Accepted => 3,
    };
    (note.revision, stage, note.thread.len(), note.updated_at)
}

/// The revision counts the person's answers too, and those say nothing of the comment's age.
fn edits(note: &Note) -> i64 {
    i64::from(note.revision) - note.answers().count() as i64
}

fn was_edited(note: &Note) -> bool {
    !note.earlier.is_empty() || edits(note) > 1
}

/// Whether the person has said something in `other` that `note` has never had.
fn lacks(note: &Note, other: &Note) -> bool {
    (was_edited(other) && !descends(note, other))
        || other.answers().any(|answer| !note.thread.contains(answer))
}

/// Whether `note` has had each of the other's wordings, in their order.
fn descends(note: &Note, other: &Note) -> bool {
    let mut own = note.wordings();
    other.wordings().all(|wording| own.any(|one| one == wording))
}

/// Leaves `ours` with the later draft, and says whether that changed it. Where both copies were
/// edited, the one that was edited more wins, and the other's words join the thread of `theirs`.
fn merge_words(ours: &mut Note, theirs: &mut Note) -> bool {
    let lineage = (descends(ours, theirs), descends(theirs, ours));
    let theirs_win = match lineage {
        (true, false) => false,
        (false, true) => true,
        // Both machines must choose alike.
        _ => {
            let rank = |note: &Note| (edits(note), progress(note), note.draft.comment.clone());
            rank(theirs) > rank(ours)
        }
    };
    let (winner, loser) = if theirs_win { (&*theirs, &*ours) } else { (&*ours, &*theirs) };
    let draft = Draft { number: ours.draft.number, ..winner.draft.clone() };
    let mut earlier = winner.earlier.clone();
    if lineage == (false, false) {
        earlier.extend(loser.wordings());
        let (text, at) = (loser.draft.comment.clone(), loser.updated_at);
        let is_said = ours.thread.iter().chain(&theirs.thread).any(|said| said.text == text);
        if was_edited(loser) && !is_said && !text.is_empty() && text != draft.comment {
            let (role, kind) = (Role::Person, MessageKind::Reply);
            theirs.thread.push(ThreadMessage { role, kind, by: None, text, at });
        }
    }
    ours.earlier = earlier;
    std::mem::replace(&mut ours.draft, draft) != ours.draft
}

/// The copy that has come further gives the status. No words of either are lost.
fn merge(entry: &mut Entry, mut theirs: Note) {
    let is_ahead = progress(&theirs) > progress(&entry.note);
    let (was_open, own_revision) = (entry.note.status.is_open(), entry.note.revision);
    let is_union = lacks(&entry.note, &theirs) && lacks(&theirs, &entry.note);
    let is_edited = merge_words(&mut entry.note, &mut theirs);
    let note = &mut entry.note;
    let new: Vec<_> = theirs.thread.into_iter().filter(|one| !note.thread.contains(one)).collect();
    let mut news = new.iter().any(|one| one.role == Role::Person).then_some(News::Answered);
    if !new.is_empty() {
        note.thread.extend(new);
        note.thread.sort_by_key(|message| message.at);
    }
    if is_edited {
        (entry.located, news) = (None, news.or(Some(News::Edited)));
    }
    if is_ahead {
        if !(was_open && theirs.status.is_open()) {
            (note.status, news) = (theirs.status, Some(News::Reopened));
        }
        note.proof = theirs.proof.or(note.proof.take());
        (note.revision, note.updated_at) = (theirs.revision, theirs.updated_at);
    }
    note.revision += u32::from(is_union);
    if let Some(news) = news.filter(|_| note.status.is_open()) {
        // The change was counted where it was made, but agents know it only by a new revision.
        let (revision, updated_at) = (note.revision.max(own_revision + 1), note.updated_at);
        renew(entry, news);
        (entry.note.revision, entry.note.updated_at) = (revision, updated_at);
    }
}
