//! Webhooks that are still owed.
//!
//! The person's action leaves an announcement, in its own transaction. A deliverer turns that into
//! one delivery for each destination, and claims a delivery for one attempt at a time.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Depth, Entry, Outlast, Store, columns::Json};
use crate::{model::*, settings::Settings};

/// An action of the person's, with its notes as they stood after it.
pub struct Announcement {
    sequence: i64,
    pub occasion: Occasion,
    pub at: Millis,
    pub entries: Vec<Entry>,
}

/// A delivery that this process has claimed for one attempt.
pub struct Delivery {
    pub id: String,
    pub url: String,
    pub body: String,
    /// Attempts that failed. One that a kill cut short does not count.
    pub failures: u32,
    claimed_until: Millis,
}

/// How an attempt ended.
pub enum Attempt {
    Delivered,
    /// With no time to retry at, it is given up.
    Failed {
        cause: String,
        retry_at: Option<Millis>,
    },
}

/// How deliveries to one destination stand.
pub struct Backlog {
    pub waiting: u32,
    /// Why the latest failed attempt did, unless a delivery has succeeded since.
    pub failure: Option<String>,
}

impl Store {
    /// Settings that cannot be read may hold webhooks, so the announcement waits for their repair.
    pub(super) fn announce(&self, db: &Connection, what: Occasion, notes: &[NoteId]) -> Result<()> {
        if notes.is_empty() || Settings::load(&self.home).is_ok_and(|own| own.webhooks.is_empty()) {
            return Ok(());
        }
        let entries = notes.iter().map(|id| Entry::get(db, id, Depth::Whole));
        db.prepare_cached("INSERT INTO announcements (occasion, at, entries) VALUES (?, ?, ?)")?
            .execute(params![Json(what), now(), Json(entries.collect::<Result<Vec<_>>>()?)])?;
        Ok(())
    }

    pub fn next_announcement(&self) -> Result<Option<Announcement>> {
        self.read(|db| {
            let sql = "SELECT sequence, occasion, at, entries FROM announcements ORDER BY sequence";
            let first = db.prepare_cached(sql)?.query_row([], |row| {
                let (sequence, Json(occasion), at, Json(entries)) = row.try_into()?;
                Ok(Announcement { sequence, occasion, at, entries })
            });
            Ok(first.optional()?)
        })
    }

    /// Owes `body` to each of `urls`, unless another process was quicker.
    pub fn address(&self, announcement: &Announcement, body: &str, urls: &[&str]) -> Result<()> {
        self.write(Outlast::Crash, |db| {
            let sql = "DELETE FROM announcements WHERE sequence = ?";
            if db.prepare_cached(sql)?.execute([announcement.sequence])? == 0 {
                return Ok(());
            }
            let mut insert = db.prepare_cached(
                "INSERT INTO deliveries (id, url, body, at, due) VALUES (?1, ?2, ?3, ?4, ?4)",
            )?;
            for url in urls {
                let id = format!("msg_{}", uuid::Uuid::new_v4().simple());
                insert.execute(params![id, url, body, announcement.at])?;
            }
            Ok(())
        })
    }

    /// When the next attempt to `url` is due, or another process's claim runs out.
    pub fn next_delivery(&self, url: &str) -> Result<Option<Millis>> {
        self.read(|db| {
            let sql = "SELECT min(due) FROM deliveries WHERE url = ?";
            Ok(db.prepare_cached(sql)?.query_one([url], |row| row.get(0))?)
        })
    }

    /// Claims a delivery that is due. If this process dies, it is due again at `claimed_until`.
    pub fn claim_delivery(&self, url: &str, claimed_until: Millis) -> Result<Option<Delivery>> {
        self.write(Outlast::Crash, |db| {
            let mut claim = db.prepare_cached(
                "UPDATE deliveries SET due = ?1 WHERE rowid =
                    (SELECT rowid FROM deliveries WHERE url = ?2 AND due <= ?3 ORDER BY due, rowid)
                 RETURNING id, url, body, failures",
            )?;
            let claimed = claim.query_one(params![claimed_until, url, now()], |row| {
                let (id, url, body, failures) = row.try_into()?;
                Ok(Delivery { id, url, body, failures, claimed_until })
            });
            Ok(claimed.optional()?)
        })
    }

    pub fn settle_delivery(&self, delivery: &Delivery, attempt: &Attempt) -> Result<()> {
        let Delivery { id, url, claimed_until, .. } = delivery;
        self.write(Outlast::Crash, |db| {
            match attempt {
                Attempt::Delivered => db
                    .prepare_cached(
                        "DELETE FROM deliveries WHERE url = ? AND (id = ? OR due IS NULL)",
                    )?
                    .execute([url, id])?,
                // A process that slept past its claim has no say.
                Attempt::Failed { cause, retry_at } => db
                    .prepare_cached(
                        "UPDATE deliveries SET due = ?, failure = ?, failures = failures + 1
                         WHERE id = ? AND due = ?",
                    )?
                    .execute(params![retry_at, cause, id, claimed_until])?,
            };
            Ok(())
        })
    }

    pub fn backlog(&self, url: &str) -> Result<Backlog> {
        self.read(|db| {
            let sql = "SELECT count(due), (SELECT failure FROM deliveries
                WHERE url = ?1 AND failure IS NOT NULL ORDER BY at DESC) FROM deliveries WHERE url = ?1";
            let (waiting, failure) = db.query_one(sql, [url], |row| row.try_into())?;
            Ok(Backlog { waiting, failure })
        })
    }
}
