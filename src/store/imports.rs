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
    let answers = note.thread.iter().filter(|message| message.role == Role::Person).count();
    i64::from(note.revision) - answers as i64
}

/// Where both copies were edited, the words that give way stay in the thread.
fn overruled_edit(winner: &Note, loser: &Note) -> Option<ThreadMessage> {
    let text = &loser.draft.comment;
    let is_known = text.is_empty() || *text == winner.draft.comment || winner.once_said(text);
    (!loser.earlier.is_empty() && !is_known).then(|| ThreadMessage {
        role: Role::Person,
        kind: MessageKind::Reply,
        by: None,
        text: text.clone(),
        at: loser.updated_at,
    })
}

/// The copy that has come further gives the status, and its words unless ours were edited more.
/// No message of either is lost, and no edit that the other copy never had.
fn merge(entry: &mut Entry, mut theirs: Note) {
    let is_ahead = progress(&theirs) > progress(&entry.note);
    let has_later_words = edits(&theirs) >= edits(&entry.note);
    let was_open = entry.note.status.is_open();
    let (winner, loser) =
        if is_ahead && has_later_words { (&theirs, &entry.note) } else { (&entry.note, &theirs) };
    let overruled = overruled_edit(winner, loser);
    theirs.thread.extend(overruled.clone());
    let thread = &mut entry.note.thread;
    let new: Vec<_> = theirs.thread.into_iter().filter(|one| !thread.contains(one)).collect();
    let mut news = new.iter().any(|one| one.role == Role::Person).then_some(News::Answered);
    if !new.is_empty() {
        thread.extend(new);
        thread.sort_by_key(|message| message.at);
    }
    if is_ahead {
        let note = &mut entry.note;
        let draft = Draft { number: note.draft.number, ..theirs.draft };
        if has_later_words && draft != note.draft {
            (note.draft, entry.located, news) = (draft, None, news.or(Some(News::Edited)));
        }
        if !(was_open && theirs.status.is_open()) {
            (note.status, news) = (theirs.status, Some(News::Reopened));
        }
        note.proof = theirs.proof.or(note.proof.take());
        (note.revision, note.updated_at) = (theirs.revision, theirs.updated_at);
    }
    let note = &mut entry.note;
    note.revision += u32::from(overruled.is_some());
    for comment in
        theirs.earlier.into_iter().chain(overruled.map(|one| CommentId::named(&one.text)))
    {
        if !note.earlier.contains(&comment) {
            note.earlier.push(comment);
        }
    }
    if let Some(news) = news.filter(|_| entry.note.status.is_open()) {
        // The change was counted where it was made.
        let Note { revision, updated_at, .. } = entry.note;
        renew(entry, news);
        (entry.note.revision, entry.note.updated_at) = (revision, updated_at);
    }
}
