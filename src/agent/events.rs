//! Reading the event log, and following it.

use std::collections::VecDeque;

use anyhow::Result;
use tokio::sync::watch;

use super::Agent;
use crate::model::Event;

const BATCH: u32 = 1_000;

/// Events of every project, oldest first.
pub struct Events<'a> {
    agent: &'a Agent,
    cursor: i64,
    ready: VecDeque<Event>,
    changes: Option<watch::Receiver<()>>,
}

impl Agent {
    /// The events after sequence `since`. With `follow`, they go on as things happen.
    pub fn events(&self, since: i64, follow: bool) -> Result<Events<'_>> {
        let changes = if follow { Some(self.endpoint()?.changes()) } else { None };
        Ok(Events { agent: self, cursor: since, ready: VecDeque::new(), changes })
    }
}

impl Events<'_> {
    /// The next event, or `None` at the end of a log that is not followed.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        while self.ready.is_empty() {
            let cursor = self.cursor;
            self.ready =
                self.agent.blocking(move |agent| agent.store.events(cursor, BATCH)).await?.into();
            match (self.ready.back(), &mut self.changes) {
                (Some(last), _) => self.cursor = last.sequence,
                (None, Some(changes)) => changes.changed().await?,
                (None, None) => break,
            }
        }
        Ok(self.ready.pop_front())
    }
}
