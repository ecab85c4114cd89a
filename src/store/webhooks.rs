//! Webhooks that have yet to be delivered.
//!
//! The person's action records a webhook event, in its own transaction. A deliverer turns that into
//! one delivery for each destination, and claims a delivery for one attempt at a time. A delivery
//! that was given up stays until the user retries or discards it. A trigger on `notes` removes a
//! deleted note from both tables.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Depth, Store, StoredNote, Survive, Transaction, columns::Json};
use crate::model::*;

/// An action of the person's, with its notes as they stood after it.
pub struct WebhookEvent {
    sequence: i64,
    pub occasion: Occasion,
    pub at: Millis,
    pub notes: Vec<Note>,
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
    pub given_up: u32,
    /// Why the latest of all these failed.
    pub failure: Option<String>,
}

/// The notes of one submission make one event.
pub(super) fn record(db: &Connection, happened: &[(Occasion, NoteId)]) -> Result<()> {
    for group in happened.chunk_by(|one, next| one.0 == next.0) {
        let notes = group.iter().map(|(_, id)| Ok(StoredNote::get(db, id, Depth::Whole)?.note));
        db.prepare_cached("INSERT INTO webhook_events (occasion, at, notes) VALUES (?, ?, ?)")?
            .execute(params![Json(group[0].0), now(), Json(notes.collect::<Result<Vec<_>>>()?)])?;
    }
    Ok(())
}

impl Store {
    pub fn next_webhook_event(&self) -> Result<Option<WebhookEvent>> {
        self.read(|db| {
            let sql = "SELECT sequence, occasion, at, notes FROM webhook_events ORDER BY sequence";
            let first = db.prepare_cached(sql)?.query_row([], |row| {
                let (sequence, Json(occasion), at, Json(notes)) = row.try_into()?;
                Ok(WebhookEvent { sequence, occasion, at, notes })
            });
            Ok(first.optional()?)
        })
    }

    /// Queues `body` for each of `urls`, unless another process was quicker, or one of the event's
    /// notes has been deleted since it was read.
    pub fn queue_deliveries(&self, event: &WebhookEvent, body: &str, urls: &[&str]) -> Result<()> {
        self.write(Survive::Crash, |&mut Transaction { db, .. }| {
            let sql =
                "DELETE FROM webhook_events WHERE sequence = ? AND json_array_length(notes) = ?";
            if db.prepare_cached(sql)?.execute([event.sequence, event.notes.len() as i64])? == 0 {
                return Ok(());
            }
            let mut insert = db.prepare_cached(
                "INSERT INTO deliveries (id, url, body, at, due) VALUES (?1, ?2, ?3, ?4, ?4)",
            )?;
            for url in urls {
                let id = format!("msg_{}", uuid::Uuid::new_v4().simple());
                insert.execute(params![id, url, body, event.at])?;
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
        self.write(Survive::Crash, |&mut Transaction { db, .. }| {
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
        let Delivery { id, claimed_until, .. } = delivery;
        self.write(Survive::Crash, |&mut Transaction { db, .. }| {
            match attempt {
                Attempt::Delivered => {
                    db.prepare_cached("DELETE FROM deliveries WHERE id = ?")?.execute([id])?
                }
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

    /// Queues again the deliveries to `url` that were given up, and counts them.
    pub fn retry_deliveries(&self, url: &str) -> Result<usize> {
        let sql =
            "UPDATE deliveries SET due = ?1, at = ?1, failures = 0 WHERE url = ?2 AND due IS NULL";
        self.write(Survive::Crash, |tx| Ok(tx.db.execute(sql, params![tx.now, url])?))
    }

    /// Deletes the deliveries that were given up, and counts them.
    pub fn discard_deliveries(&self) -> Result<usize> {
        self.write(Survive::Crash, |tx| {
            Ok(tx.db.execute("DELETE FROM deliveries WHERE due IS NULL", [])?)
        })
    }

    pub fn backlog(&self, url: &str) -> Result<Backlog> {
        self.read(|db| {
            let sql = "SELECT count(due), count(*) - count(due), (SELECT failure FROM deliveries
                WHERE url = ?1 AND failure IS NOT NULL ORDER BY at DESC) FROM deliveries WHERE url = ?1";
            let (waiting, given_up, failure) = db.query_one(sql, [url], |row| row.try_into())?;
            Ok(Backlog { waiting, given_up, failure })
        })
    }
}
