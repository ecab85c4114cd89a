//! Deletes what is past its retention time. Only accepted notes expire, since the person has seen
//! how those ended.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use anyhow::Result;

use super::{Store, Survive, pictures::is_named};
use crate::model::*;

const DAY: Millis = 86_400_000;
const WEBHOOK_DAYS: u32 = 7;
/// A browser that is killed before an acknowledgement resends when it next runs.
const RESEND_DAYS: u32 = 365;
/// How long a picture lasts that no note names: a capture, or what a killed process left.
const UNNAMED_PICTURE_LIFE: Duration = Duration::from_millis(DAY as u64);

/// How many days each kind of thing is kept.
pub struct Cutoffs {
    pub accepted_notes: u32,
    /// The person's reference pictures stay, because the note can be reopened.
    pub resolved_pictures: u32,
    pub events: u32,
}

impl Store {
    /// Removes what is older than `cutoffs` at the time `at`.
    pub fn expire(&self, cutoffs: &Cutoffs, at: Millis) -> Result<()> {
        let before = |days: u32| [at - Millis::from(days) * DAY];
        self.write(Survive::Crash, |tx| {
            let db = tx.db;
            let older = |status: Status| {
                format!(
                    "SELECT sequence FROM notes WHERE project IN (SELECT project FROM tallies)
                     AND status = '{status}' AND updated_at <= ?"
                )
            };
            let (accepted, resolved) = (older(Status::Accepted), older(Status::Resolved));
            let references = "SELECT value FROM notes, json_each(entry, '$.note.references')
                              WHERE sequence = pictures.note";
            for (condition, days) in [
                (format!("note IN ({accepted})"), cutoffs.accepted_notes),
                (
                    format!("note IN ({resolved}) AND id NOT IN ({references})"),
                    cutoffs.resolved_pictures,
                ),
            ] {
                let sql = format!("DELETE FROM pictures WHERE {condition} RETURNING id");
                for id in db.prepare(&sql)?.query_map(before(days), |row| row.get(0))? {
                    tx.dropped.push(id?);
                }
            }
            let sql = format!("DELETE FROM notes WHERE sequence IN ({accepted})");
            db.execute(&sql, before(cutoffs.accepted_notes))?;
            db.execute(
                "UPDATE deliveries SET due = NULL, failure = coalesce(failure, 'it was never tried')
                 WHERE due IS NOT NULL AND at <= ?",
                before(WEBHOOK_DAYS),
            )?;
            for (table, days) in [
                ("webhook_events", WEBHOOK_DAYS),
                ("events", cutoffs.events),
                ("withdrawals", cutoffs.events),
                ("actions", RESEND_DAYS),
            ] {
                db.execute(&format!("DELETE FROM {table} WHERE at <= ?"), before(days))?;
            }
            db.execute(
                "DELETE FROM sessions WHERE updated_at <= ?
                 AND NOT EXISTS (SELECT 1 FROM notes WHERE session = sessions.id)",
                before(cutoffs.accepted_notes),
            )?;
            Ok(())
        })?;
        self.sweep_pictures(SystemTime::UNIX_EPOCH + Duration::from_millis(at.unsigned_abs()))
    }

    fn sweep_pictures(&self, at: SystemTime) -> Result<()> {
        let Ok(files) = fs::read_dir(self.pictures().folder) else { return Ok(()) };
        self.read(|db| {
            for path in files.flatten().map(|file| file.path()) {
                let id = path.file_stem().unwrap_or_default().to_string_lossy();
                let written = || path.metadata().and_then(|file| file.modified());
                if !is_named(db, &id)?
                    && written().is_ok_and(|time| time + UNNAMED_PICTURE_LIFE < at)
                {
                    _ = fs::remove_file(&path);
                }
            }
            Ok(())
        })
    }
}
