//! The notes on disk: SQLite, and pictures as files beside it.
//!
//! Every process opens the store itself. Each change of state is one function and one
//! transaction. Telling other processes is the caller's job.

mod agent_actions;
mod columns;
mod database;
mod deliveries;
mod entry;
mod events;
mod expiry;
mod guests;
mod holds;
mod imports;
mod mirror;
mod parcels;
mod person_actions;
mod picture_paths;
mod pictures;
mod query;
mod readings;
mod sites;

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior};

use self::database::Database;
pub(crate) use self::database::owns;
pub use self::{
    agent_actions::{AgentAction, Unread},
    database::Stamp,
    deliveries::{Announcement, Attempt, Backlog, Delivery},
    entry::{Depth, Entry, Located, News},
    events::EventFilter,
    holds::{Taken, Waiting, Withdrawal},
    imports::Imported,
    parcels::{Parcel, Queued, Reception},
    person_actions::Destination,
    picture_paths::PicturePaths,
    pictures::Pictures,
    query::{Filter, Page, Session},
    readings::Reading,
    sites::{Choice, session_id},
};
use crate::home::Home;

/// A handle on the store. Clones share one connection, which opens on first use.
#[derive(Clone)]
pub struct Store {
    home: Home,
    database: Arc<Mutex<Option<Database>>>,
    picture_paths: Arc<Mutex<Option<PicturePaths>>>,
}

/// What a commit must outlast.
#[derive(Clone, Copy, PartialEq)]
enum Outlast {
    /// For an agent's bookkeeping, which can be done again.
    Crash,
    /// For the person's words: the extension forgets them once they are acknowledged.
    PowerCut,
}

impl Store {
    /// Touches no file yet, so a server starts at once and reports a bad store to its agent.
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), database: Arc::default(), picture_paths: Arc::default() }
    }

    /// Opens the store now, creating or migrating it as needed.
    pub fn open(home: &Home) -> Result<Self> {
        let store = Self::new(home);
        store.connected(|_| Ok(()))?;
        Ok(store)
    }

    pub fn pictures(&self) -> Pictures {
        Pictures::new(self.home.pictures())
    }

    /// Says so if notes are missing because a damaged store was set aside.
    pub fn warning(&self) -> Option<String> {
        let open = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        if open.as_ref().is_some_and(|database| !database.follows_damage) {
            return None;
        }
        database::set_aside_in(&self.home.store()).map(|folder| {
            format!(
                "A damaged store was set aside in {}, so earlier notes are missing. `sqlite3 \
                 notes.sqlite .recover` can read it. Move the folder away to end this warning.",
                folder.display()
            )
        })
    }

    /// To compare with that of a [`Page`].
    pub fn stamp(&self) -> Result<Stamp> {
        self.connected(|database| Ok(database.stamp()))
    }

    fn connected<T>(&self, work: impl FnOnce(&mut Database) -> Result<T>) -> Result<T> {
        let mut slot = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let mut database = match slot.take().and_then(Database::if_current) {
            Some(database) => database,
            None => Database::open(&self.home)?,
        };
        let result = work(&mut database);
        match result {
            Err(error) if database::is_damage(&error) => Err(database.set_aside(error)),
            result => {
                *slot = Some(database);
                result.map_err(|error| database::explain(error, &self.home))
            }
        }
    }

    /// Runs `work` on one consistent view.
    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.connected(|database| work(&*database.connection.transaction()?))
    }

    fn write<T>(&self, outlast: Outlast, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.connected(|Database { connection, .. }| {
            let sync = if outlast == Outlast::PowerCut { "FULL" } else { "NORMAL" };
            connection.pragma_update(None, "synchronous", sync)?;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }
}
