//! Lets go of what is over. Open and resolved notes never expire.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use anyhow::Result;

use super::{Outlast, Store, pictures::is_named};
use crate::{model::*, settings::Retention};

const DAY: Millis = 86_400_000;
const WEBHOOK_DAYS: u32 = 7;
/// A browser that is killed before an acknowledgement resends when it next runs.
const RESEND_DAYS: u32 = 365;
/// How long a picture lasts that no note names: a capture, or what a killed process left.
const UNNAMED_PICTURE_LIFE: Duration = Duration::from_millis(DAY as u64);

impl Store {
    /// Removes what has outlived `retention` at the time `at`.
    pub fn expire(&self, retention: &Retention, at: Millis) -> Result<()> {
        let before = |days: u32| [at - Millis::from(days) * DAY];
        let dropped = self.write(Outlast::Crash, |db| {
            let older = |statuses: &str| {
                format!(
                    "SELECT sequence FROM notes WHERE project IN (SELECT project FROM tallies)
                     AND status IN ({statuses}) AND updated_at <= ?"
                )
            };
            let closed = older("'accepted', 'dismissed'");
            let mut dropped = Vec::new();
            for (notes, days) in [
                (&closed, retention.closed_days),
                (&older("'resolved'"), retention.resolved_picture_days),
            ] {
                let sql = format!("DELETE FROM pictures WHERE note IN ({notes}) RETURNING id");
                for id in db.prepare(&sql)?.query_map(before(days), |row| row.get(0))? {
                    dropped.push(id?);
                }
            }
            let sql = format!("DELETE FROM notes WHERE sequence IN ({closed})");
            db.execute(&sql, before(retention.closed_days))?;
            // A webhook gets its week, however short a time events are kept.
            for owed in ["announcements", "deliveries"] {
                db.execute(&format!("DELETE FROM {owed} WHERE at <= ?"), before(WEBHOOK_DAYS))?;
            }
            db.execute("DELETE FROM events WHERE at <= ?", before(retention.event_days))?;
            db.execute("DELETE FROM actions WHERE at <= ?", before(RESEND_DAYS))?;
            db.execute("DELETE FROM withdrawals WHERE at <= ?", before(retention.event_days))?;
            db.execute(
                "DELETE FROM sessions WHERE updated_at <= ?
                 AND NOT EXISTS (SELECT 1 FROM notes WHERE session = sessions.id)",
                before(retention.closed_days),
            )?;
            Ok(dropped)
        })?;
        self.discard_unnamed(&dropped)?;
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
