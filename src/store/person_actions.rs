//! What the person does to the store.

use std::path::PathBuf;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{
    Depth, Entry, News, Outlast, Store, events::log, holds::UNACKNOWLEDGED_HOLD, parcels, sites,
};
use crate::{model::*, protocol::check};

/// Where a submission goes.
#[derive(Debug, Clone, Default)]
pub struct Destination {
    pub project: Option<PathBuf>,
    /// The agent that the person chose.
    pub agent: Option<Holder>,
}

impl Store {
    /// Stores a submission. Storing it again changes nothing.
    pub fn submit(&self, submission: Submission, destination: &Destination) -> Result<()> {
        check::submission(&submission)?;
        self.once(&submission.id, &submission.pictures, |db| {
            let (mut added, mut replaced) = (Vec::new(), Vec::new());
            for draft in &submission.notes {
                match Entry::find(db, &draft.id, Depth::Whole)? {
                    // A draft that outlived its first submission may have been changed since.
                    Some(entry) if entry.note.draft == *draft => {}
                    Some(entry) => {
                        replaced.extend(entry.picture_ids());
                        let (draft, pictures) = (Box::new(draft.clone()), Vec::new());
                        parcels::pass_on(
                            db,
                            &entry.note,
                            &PersonAction::Edit { draft: draft.clone(), pictures },
                        )?;
                        edit(db, entry, *draft)?;
                    }
                    None => {
                        insert(db, draft.clone(), &submission, destination)?;
                        added.push(draft.id.clone());
                    }
                }
            }
            parcels::hand_over(db, destination.project.as_deref(), &added)?;
            self.announce(db, Occasion::Submitted, &added)?;
            Ok(replaced)
        })
    }

    /// Carries out an action. Carrying it out again changes nothing.
    pub fn act(&self, id: &ActionId, note: &NoteId, action: &PersonAction) -> Result<()> {
        check::action(action)?;
        let pictures = match action {
            PersonAction::Edit { pictures, .. } => &pictures[..],
            _ => &[],
        };
        self.once(id, pictures, |db| {
            if *action == PersonAction::Delete && Entry::find(db, note, Depth::Outline)?.is_none() {
                return Ok(Vec::new());
            }
            let entry = Entry::get(db, note, Depth::Outline)?;
            let before = entry.picture_ids();
            parcels::pass_on(db, &entry.note, action)?;
            match action {
                PersonAction::Edit { draft, .. } => edit(db, entry, (**draft).clone())?,
                PersonAction::Answer { text } | PersonAction::Reopen { text } => {
                    if let Some(occasion) = answer(db, entry, text)? {
                        self.announce(db, occasion, std::slice::from_ref(note))?;
                    }
                }
                PersonAction::Accept => accept(db, entry)?,
                PersonAction::Delete => delete(db, &entry)?,
            }
            Ok(before)
        })
    }

    /// Runs `work` unless action `id` is done. `work` gives the pictures that it may have dropped.
    pub(super) fn once(
        &self,
        id: &ActionId,
        pictures: &[Picture],
        work: impl FnOnce(&Connection) -> Result<Vec<PictureId>>,
    ) -> Result<()> {
        let done = "SELECT 1 FROM actions WHERE id = ?";
        if self.read(|db| Ok(db.prepare_cached(done)?.exists([id])?))? {
            return Ok(());
        }
        self.pictures().receive(pictures)?;
        let dropped = self.write(Outlast::PowerCut, |db| {
            if record_action(db, id)? { work(db) } else { Ok(Vec::new()) }
        })?;
        let received = pictures.iter().map(|picture| picture.id.clone());
        self.discard_unnamed(&received.chain(dropped).collect::<Vec<_>>())
    }
}

/// Says whether the action is new.
pub(super) fn record_action(db: &Connection, id: &ActionId) -> Result<bool> {
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO actions VALUES (?, ?)")?;
    Ok(insert.execute(params![id, now()])? == 1)
}

impl Entry {
    /// A draft as it stands on arrival.
    pub fn submitted(draft: Draft, from: &Submission, to: &Destination) -> Self {
        let at = now();
        let note = Note {
            session_id: sites::session_id(&from.url, to.project.as_deref()),
            draft,
            url: from.url.clone(),
            project: to.project.clone(),
            tab: from.tab.clone(),
            screenshot: from.screenshot.clone(),
            status: Status::Pending,
            revision: 1,
            earlier: Vec::new(),
            seen: false,
            holder: to.agent.clone(),
            thread: Vec::new(),
            proof: None,
            created_at: at,
            updated_at: at,
        };
        let hold_until = to.agent.as_ref().map(|_| at + UNACKNOWLEDGED_HOLD);
        Self { live: from.live, hold_until, ..Self::new(note, from.id.clone()) }
    }
}

fn insert(db: &Connection, draft: Draft, from: &Submission, to: &Destination) -> Result<()> {
    let mut entry = Entry::submitted(draft, from, to);
    sites::join_session(db, &entry.note, &from.title)?;
    log(db, EventKind::Submitted, &entry.note, None)?;
    entry.save_whole(db)
}

pub(super) fn edit(db: &Connection, mut entry: Entry, draft: Draft) -> Result<()> {
    entry.note.supersede(&draft.comment);
    let Draft { id, number, .. } = entry.note.draft;
    entry.note.draft = Draft { id, number, ..draft };
    entry.located = None;
    renew(&mut entry, News::Edited);
    log(db, EventKind::Edited, &entry.note, None)?;
    entry.save_whole(db)
}

pub(super) fn answer(db: &Connection, mut entry: Entry, text: &str) -> Result<Option<Occasion>> {
    let (kind, news, event, occasion) = if entry.note.status.is_open() {
        (MessageKind::Reply, News::Answered, EventKind::Answered, Occasion::Answered)
    } else {
        (MessageKind::Reopened, News::Reopened, EventKind::Reopened, Occasion::Reopened)
    };
    if kind == MessageKind::Reply && text.trim().is_empty() {
        // Reopened twice, from two tabs.
        return Ok(None);
    }
    let text = text.to_owned();
    entry.note.thread.push(ThreadMessage { role: Role::Person, kind, by: None, text, at: now() });
    renew(&mut entry, news);
    log(db, event, &entry.note, None)?;
    entry.save(db).map(|()| Some(occasion))
}

/// Makes the note new to agents again, its holder first.
pub(super) fn renew(entry: &mut Entry, news: News) {
    let note = &mut entry.note;
    entry.news = Some(news);
    if !note.status.is_open() {
        note.status = Status::Pending;
    }
    note.revision += 1;
    note.seen = false;
    note.updated_at = now();
    entry.live = false;
    entry.delivered = false;
    // An agent that is at work on it keeps it for as long as it runs.
    let at_work = note.status == Status::Acknowledged && entry.hold_until.is_none();
    if note.holder.is_some() && !at_work {
        entry.hold_until = Some(now() + UNACKNOWLEDGED_HOLD);
    }
}

pub(super) fn accept(db: &Connection, mut entry: Entry) -> Result<()> {
    entry.note.status = Status::Accepted;
    entry.note.updated_at = now();
    log(db, EventKind::Accepted, &entry.note, None)?;
    entry.save(db)
}

fn delete(db: &Connection, entry: &Entry) -> Result<()> {
    let note = &entry.note;
    if let Some(holder) = note.holder.as_ref().filter(|_| note.status.is_open())
        && (note.seen || entry.news.is_some())
    {
        db.prepare_cached("REPLACE INTO withdrawals VALUES (?, ?, ?, ?)")?.execute(params![
            holder.id,
            note.draft.id,
            note.draft.number,
            now()
        ])?;
    }
    log(db, EventKind::Deleted, note, None)?;
    entry.delete(db)
}
