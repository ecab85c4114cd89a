//! The event log. It is also how a process learns what others have changed.

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Store, columns::*};
use crate::{model::*, project::origin_of};

/// Which events to read.
#[derive(Debug, Clone, Default)]
pub struct EventFilter {
    pub session: Option<SessionId>,
    /// A page's host name, with or without its port.
    pub domain: Option<String>,
}

impl EventFilter {
    pub fn admits(&self, event: &Event) -> bool {
        let on_domain = |domain: &String| {
            url::Url::parse(&event.url).is_ok_and(|url| {
                [url.host_str().unwrap_or_default(), url.authority()]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(domain))
            })
        };
        self.session.as_ref().is_none_or(|session| *session == event.session_id)
            && self.domain.as_ref().is_none_or(on_domain)
    }
}

pub(super) fn log(db: &Connection, kind: EventKind, note: &Note, by: Option<&str>) -> Result<()> {
    db.prepare_cached(
        "INSERT INTO events (at, kind, note, session, url, project, agent)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        now(),
        kind,
        note.draft.id,
        note.session_id,
        &*note.url,
        project_text(note.project.as_ref()),
        by,
    ])?;
    Ok(())
}

/// Leaves a removed note's events with only its site, by which they are still filtered.
pub(super) fn forget_address(db: &Connection, note: &Note) -> Result<()> {
    let mut update = db.prepare_cached("UPDATE events SET url = ? WHERE note = ?")?;
    Ok(update.execute(params![format!("{}/", origin_of(&note.url)), note.draft.id]).map(drop)?)
}

impl Store {
    /// Up to `limit` events after sequence `after`, oldest first.
    pub fn events(&self, after: i64, limit: u32) -> Result<Vec<Event>> {
        self.read(|db| {
            let mut select = db.prepare_cached(
                "SELECT sequence, at, kind, note, session, url, project, agent FROM events
                 WHERE sequence > ? ORDER BY sequence LIMIT ?",
            )?;
            let events = select.query_map(params![after, limit], |row| {
                Ok(Event {
                    sequence: row.get(0)?,
                    at: row.get(1)?,
                    kind: row.get(2)?,
                    annotation_id: row.get(3)?,
                    session_id: row.get(4)?,
                    url: row.get(5)?,
                    project: project_from(row.get(6)?),
                    by: row.get(7)?,
                })
            })?;
            Ok(events.collect::<Result<_, _>>()?)
        })
    }

    /// The sequence of the latest event, or 0.
    pub fn last_event(&self) -> Result<i64> {
        self.read(|db| {
            let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'events'";
            Ok(db.prepare_cached(sql)?.query_one([], |row| row.get(0))?)
        })
    }
}
