//! Waiting for feedback, and taking it.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use serde::Deserialize;
use tokio::{sync::watch, time::timeout};

use super::{
    Agent, Annotations, Detail, Feedback, Presenter,
    annotation::{json_length, listed},
    annotations::RESULT_BYTES,
    feedback::Shown,
    locate::locate,
};
use crate::{
    model::*,
    project::Scope,
    protocol::FailureCode,
    relay,
    store::{Entry, Filter, Waiting, Withdrawal},
};

const BATCH_WINDOW: Duration = Duration::from_secs(3);
/// Room for a mark's source line, which is looked up after the note is taken.
const LOCATION_BYTES: usize = 400;

#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema, clap::Args)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct WatchQuery {
    /// Your directory, if not where you started
    #[arg(skip)]
    pub project: Option<PathBuf>,
    /// Only this page's notes
    #[arg(long = "session", value_name = "ID")]
    #[schemars(with = "Option<String>")]
    pub session_id: Option<SessionId>,
    /// Give up after this long
    #[arg(long = "timeout", value_name = "SECONDS")]
    pub timeout_seconds: Option<f64>,
    /// Gather notes sent live for this long (default 3)
    #[arg(long = "batch-window", value_name = "SECONDS")]
    pub batch_window_seconds: Option<f64>,
    /// full adds CSS, DOM and console
    #[arg(long, value_enum, default_value_t)]
    pub detail: Detail,
}

/// What a watch took, for [`Agent::give_back`].
#[derive(Debug, Clone, Default)]
pub struct Receipt {
    notes: Vec<NoteId>,
    withdrawals: Vec<Withdrawal>,
}

/// A watch under way. Dropped early, it gives back what it has taken.
struct Watching<'a> {
    agent: &'a Agent,
    taken: Receipt,
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.agent.update(|memory| memory.watches -= 1);
        self.agent.give_back(&self.taken);
    }
}

impl Agent {
    /// Takes what is new to this agent, waiting for it if need be; without `timeout_seconds`, for
    /// ever. Dropping the future loses nothing.
    pub async fn watch(&self, query: &WatchQuery) -> Result<Feedback> {
        let patience = seconds("timeoutSeconds", query.timeout_seconds)?;
        let window = seconds("batchWindowSeconds", query.batch_window_seconds)?;
        let scope = self.enter(query.project.as_deref())?;
        query.session_id.as_ref().map(|id| self.store.session(id)).transpose()?;
        let filter = new_work(scope, query.session_id.clone());
        let mut changes = self.hub()?.changes();
        self.update(|memory| memory.watches += 1);
        let mut watching = Watching { agent: self, taken: Receipt::default() };

        let end = patience.map_or(Millis::MAX, after);
        let window = window.unwrap_or(BATCH_WINDOW).as_millis().try_into().unwrap_or(Millis::MAX);
        loop {
            changes.mark_unchanged();
            self.release_lapsed()?;
            let ready_at = match self.store.waiting(&self.id, &filter)? {
                Waiting::Work => Some(0),
                Waiting::Live(first) => Some(first.saturating_add(window).min(end)),
                Waiting::Nothing => None,
            };
            if ready_at.is_some_and(|time| time <= now()) {
                match self.take(&filter, query.detail, &mut watching.taken).await? {
                    Some(feedback) => return Ok(feedback),
                    // Another agent was quicker.
                    None => continue,
                }
            }
            if end <= now() {
                let mut feedback = Feedback {
                    timeout: Some(true),
                    ..self.feedback(Vec::new(), Annotations::default())
                };
                self.explain_empty(&mut feedback, &filter.scope)?;
                return Ok(feedback);
            }
            let wake =
                [ready_at, self.store.next_lapse()?].into_iter().flatten().fold(end, Millis::min);
            _ = timeout(until(wake), changes.changed()).await;
        }
    }

    async fn take(
        &self,
        filter: &Filter,
        detail: Detail,
        receipt: &mut Receipt,
    ) -> Result<Option<Feedback>> {
        let presenter = Presenter::new(detail, &self.store, filter.scope.root());
        let mut bytes = 0;
        let fits = |entry: &Entry| {
            bytes += json_length(&presenter.annotation(entry.clone()));
            bytes += LOCATION_BYTES * entry.note.draft.marks.len();
            bytes <= RESULT_BYTES
        };
        let mut taken = self.store.take(&self.holder(), filter, detail.depth(), fits)?;
        if taken.entries.is_empty() && taken.withdrawals.is_empty() {
            return Ok(None);
        }
        let notes = taken.entries.iter().map(|entry| entry.note.draft.id.clone()).collect();
        *receipt = Receipt { notes, withdrawals: taken.withdrawals.clone() };
        relay::ring(&self.home);
        self.record(locate(&self.store, &self.id, &mut taken.entries, &filter.scope).await?);

        let shown: Vec<_> = taken.entries.iter().map(Shown::of).collect();
        let mut annotations = Annotations::default();
        for entry in taken.entries {
            annotations.add_within(usize::MAX, &presenter.annotation(entry))?;
        }
        Ok(Some(Feedback {
            deleted: listed(taken.withdrawals),
            more: taken.more.then_some(true),
            hint: taken.more.then(|| "More is waiting for you. Watch again.".into()),
            receipt: std::mem::take(receipt),
            ..self.feedback(shown, annotations)
        }))
    }

    /// Undoes a watch whose result did not reach the agent.
    pub fn give_back(&self, Receipt { notes, withdrawals }: &Receipt) {
        if notes.is_empty() && withdrawals.is_empty() {
            return;
        }
        self.update(|memory| notes.iter().for_each(|id| _ = memory.shown.remove(id)));
        match self.store.give_back(&self.id, notes, withdrawals) {
            Ok(()) => relay::ring(&self.home),
            Err(error) => tracing::warn!("These notes come back when their hold ends: {error:#}"),
        }
    }

    /// Marks a change whenever a browser says that the store changed.
    pub fn changes(&self) -> Result<watch::Receiver<()>> {
        Ok(self.hub()?.relayed_changes())
    }

    /// Whether there is feedback for this agent that no watch of its own is about to take.
    pub fn is_missing_feedback(&self) -> Result<bool> {
        let (watches, scope) = {
            let memory = self.memory();
            (memory.watches, memory.latest_scope.clone())
        };
        Ok(watches == 0
            && self.store.waiting(&self.id, &new_work(scope, None))? != Waiting::Nothing)
    }
}

/// A note that nobody holds is never acknowledged.
fn new_work(scope: Scope, session: Option<SessionId>) -> Filter {
    Filter { scope, session, statuses: vec![Status::Pending] }
}

fn seconds(name: &str, value: Option<f64>) -> Result<Option<Duration>> {
    value.map(Duration::try_from_secs_f64).transpose().map_err(|_| {
        FailureCode::Invalid
            .because(format!("{name} must be a number of seconds, 0 or more."))
            .into()
    })
}
