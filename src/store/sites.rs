//! What the store knows by page and by origin: sessions, pin numbers and the chosen project.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Depth, Entry, Outlast, Parcel, Store, columns::*, events::log, parcels};
use crate::{
    model::*,
    project::{Remote, origin_of},
    protocol::PageNumber,
};

/// The latest notes of one origin that its pages are given.
const SITE_NOTES: u32 = 2_000;

/// The project that is remembered for an origin.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub project: PathBuf,
    /// Otherwise its source paths showed it.
    pub by_person: bool,
    /// Who served its port at the time.
    pub port_owner: Option<String>,
}

/// The session of a page in a project.
pub fn session_id(url: &str, project: Option<&Path>) -> SessionId {
    SessionId::named(&format!("{url}\n{}", project_text(project)))
}

/// Counts `note` into its session, which this starts if need be.
pub(super) fn join_session(db: &Connection, note: &Note, title: &str) -> Result<()> {
    db.prepare_cached(
        "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            title = excluded.title,
            last_number = max(last_number, excluded.last_number),
            updated_at = excluded.updated_at",
    )?
    .execute(params![
        note.session_id,
        &*note.url,
        origin_of(&note.url),
        title,
        project_text(note.project.as_deref()),
        note.draft.number,
        now(),
    ])?;
    Ok(())
}

/// A port serves one project after another, so a page sees only its own project's sessions.
/// While its project is unknown, it sees them all.
const ON_SITE: &str = "origin = ?1 AND (?2 = '' OR sessions.project IN (?2, ''))";

impl Store {
    /// The notes that pages of `origin` show, oldest first, and the pin numbers in use there.
    pub fn site(
        &self,
        origin: &str,
        project: Option<&Path>,
    ) -> Result<(Vec<Note>, Vec<PageNumber>)> {
        let project = project_text(project);
        self.read(|db| {
            let latest = format!(
                "SELECT sequence FROM sessions JOIN notes ON session = sessions.id
                 WHERE {ON_SITE} AND status IN ('pending', 'acknowledged', 'resolved', 'dismissed')
                 ORDER BY sequence DESC LIMIT {SITE_NOTES}"
            );
            let entries = Entry::select(db, &latest, [origin, &project], Depth::Whole)?;
            let mut select = db.prepare_cached(&format!(
                "SELECT url, max(last_number) FROM sessions WHERE {ON_SITE} GROUP BY url"
            ))?;
            let numbers = select.query_map([origin, &project], |row| {
                Ok(PageNumber { url: row.get(0)?, last_number: row.get(1)? })
            })?;
            let notes = entries.into_iter().rev().map(|entry| entry.note);
            Ok((notes.collect(), numbers.collect::<Result<_, _>>()?))
        })
    }

    pub fn choice(&self, origin: &str) -> Result<Option<Choice>> {
        self.read(|db| {
            let sql = "SELECT project, by_person, port_owner FROM choices WHERE origin = ?";
            let choice = db.prepare_cached(sql)?.query_one([origin], |row| {
                let project = row.get::<_, String>(0)?.into();
                Ok(Choice { project, by_person: row.get(1)?, port_owner: row.get(2)? })
            });
            Ok(choice.optional()?)
        })
    }

    /// Remembers or forgets the project of `origin`.
    pub fn choose(&self, origin: &str, choice: Option<&Choice>) -> Result<()> {
        self.write(Outlast::PowerCut, |db| {
            match choice {
                Some(Choice { project, by_person, port_owner }) => db.execute(
                    "REPLACE INTO choices VALUES (?, ?, ?, ?)",
                    params![origin, project_text(Some(project)), by_person, port_owner],
                )?,
                None => db.execute("DELETE FROM choices WHERE origin = ?", [origin])?,
            };
            Ok(())
        })
    }

    /// Moves the unheld, pending notes of `origin` in project `from`, or in none, to project `to`.
    pub fn reroute(&self, origin: &str, from: Option<&Path>, to: Option<&Path>) -> Result<()> {
        self.write(Outlast::PowerCut, |db| {
            let pending = "SELECT sequence FROM sessions JOIN notes ON session = sessions.id
                WHERE origin = ?1 AND sessions.project IN (?2, '') AND sessions.project <> ?3
                AND status = 'pending' ORDER BY sequence";
            let keys = [origin, &project_text(from), &project_text(to)];
            let mut here = Vec::new();
            for entry in Entry::select(db, pending, keys, Depth::Outline)? {
                match Remote::of(entry.note.project.as_deref()) {
                    _ if entry.note.holder.is_some() => {}
                    Some(remote) => {
                        let (note, to) = (entry.note.draft.id, to.map(Path::to_owned));
                        parcels::queue(db, &remote, &Parcel::Recall { note, to })?;
                    }
                    None => here.push(entry),
                }
            }
            move_notes(db, here, to)
        })
    }

    /// The origins with strays: today's notes of no project, which no agent has taken or read.
    pub fn origins_with_strays(&self) -> Result<Vec<String>> {
        self.read(|db| {
            let mut select = db.prepare_cached(&format!("SELECT DISTINCT origin FROM {STRAYS}"))?;
            Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// Moves the strays of `origin` to project `to`.
    pub fn route_strays(&self, origin: &str, to: &Path) -> Result<()> {
        self.write(Outlast::PowerCut, |db| {
            let strays = format!("SELECT sequence FROM {STRAYS} AND origin = ? ORDER BY sequence");
            move_notes(db, Entry::select(db, &strays, [origin], Depth::Outline)?, Some(to))
        })
    }
}

/// An older note may be about whatever had the port then, and must not leave the machine unasked.
const STRAYS: &str = "notes JOIN sessions ON session = sessions.id
    WHERE notes.project = '' AND status = 'pending' AND holder IS NULL
    AND notes.updated_at > unixepoch('now', '-1 day') * 1000 AND NOT entry ->> '$.note.seen'";

pub(super) fn title(db: &Connection, session: &SessionId) -> Result<String> {
    let sql = "SELECT title FROM sessions WHERE id = ?";
    Ok(db.prepare_cached(sql)?.query_one([session], |row| row.get(0))?)
}

/// Gives notes to project `to`, on whichever machine that is. Their holders stay behind.
pub(super) fn move_notes(db: &Connection, entries: Vec<Entry>, to: Option<&Path>) -> Result<()> {
    let mut submissions: Vec<(ActionId, Vec<NoteId>)> = Vec::new();
    for mut entry in entries {
        let note = &mut entry.note;
        let title = title(db, &note.session_id)?;
        note.project = to.map(Path::to_owned);
        note.session_id = session_id(&note.url, to);
        if note.status.is_open() {
            note.status = Status::Pending;
        }
        (note.holder, entry.hold_until, entry.delivered) = (None, None, false);
        join_session(db, note, &title)?;
        log(db, EventKind::Moved, note, None)?;
        entry.save(db)?;
        match submissions.last_mut().filter(|(id, _)| *id == entry.submission) {
            Some((_, notes)) => notes.push(entry.note.draft.id),
            None => submissions.push((entry.submission, vec![entry.note.draft.id])),
        }
    }
    submissions.iter().try_for_each(|(_, notes)| parcels::hand_over(db, to, notes))
}
