//! Reading, which takes nothing.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Agent, Annotation, Detail, Feedback, Presenter, feedback::Shown, locate::locate};
use crate::{
    model::*,
    project::Scope,
    protocol::{BrowserInfo, Counts},
    relay,
    store::{Reading, Session},
};

const SESSIONS: usize = 100;

#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema, clap::Args)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadQuery {
    /// Your directory, if not where you started
    #[arg(skip)]
    pub project: Option<PathBuf>,
    /// Only this page's notes
    #[arg(long = "session", value_name = "ID")]
    #[schemars(with = "Option<String>")]
    pub session_id: Option<SessionId>,
    /// Default: pending and acknowledged
    #[arg(long)]
    pub status: Option<Status>,
    /// Include other projects' and agents' notes
    #[arg(long)]
    pub all: bool,
    /// full adds CSS, DOM and console
    #[arg(long, value_enum, default_value_t)]
    pub detail: Detail,
    /// At most this many notes
    #[arg(long)]
    pub limit: Option<std::num::NonZeroU32>,
    /// The last result's nextCursor
    #[arg(long)]
    pub cursor: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Sessions {
    pub count: usize,
    pub sessions: Vec<Session>,
}

#[derive(Debug, Serialize)]
pub struct SessionFeedback {
    #[serde(flatten)]
    pub session: Session,
    #[serde(flatten)]
    pub feedback: Feedback,
}

/// The state of things, for one agent.
#[derive(Debug, Serialize)]
pub struct Overview {
    pub project: Option<PathBuf>,
    #[serde(flatten)]
    pub counts: Counts,
    /// The open notes of other projects.
    pub elsewhere: u32,
    /// Running servers and waiting commands.
    pub agents: usize,
    pub browsers: Vec<BrowserInfo>,
    pub sessions: Vec<Session>,
}

impl Agent {
    /// One page of notes, oldest first.
    pub async fn read(&self, query: &ReadQuery) -> Result<Feedback> {
        let open = vec![Status::Pending, Status::Acknowledged];
        self.page(query, query.status.map_or(open, |status| vec![status])).await
    }

    /// A session, with one page of its notes in every state.
    pub async fn session(&self, id: &SessionId, cursor: Option<String>) -> Result<SessionFeedback> {
        let project = self.memory().latest_scope.root().map(PathBuf::from);
        let query =
            ReadQuery { project, session_id: Some(id.clone()), cursor, ..ReadQuery::default() };
        let feedback = self.page(&query, clap::ValueEnum::value_variants().to_vec()).await?;
        Ok(SessionFeedback { session: self.store.session(id)?, feedback })
    }

    /// The latest sessions of this agent's project.
    pub fn sessions(&self) -> Result<Sessions> {
        let scope = self.memory().latest_scope.clone();
        let sessions = self.store.sessions(&scope, SESSIONS)?;
        Ok(Sessions { count: sessions.len(), sessions })
    }

    /// One note, with nothing left out for size.
    pub async fn show(&self, id: &NoteId, detail: Detail) -> Result<Annotation> {
        self.present(id, detail, false).await
    }

    pub(super) async fn present(
        &self,
        id: &NoteId,
        detail: Detail,
        bounded: bool,
    ) -> Result<Annotation> {
        let scope = self.memory().latest_scope.clone();
        let mut entries = [self.store.entry(id, detail.depth())?];
        let mut readings = locate(&self.store, &self.id, &mut entries, &scope).await?;
        readings[0].is_given = true;
        self.record(readings);
        let [entry] = entries;
        self.memory().remember(&[Shown::of(&entry)]);
        Ok(Presenter::new(detail, &self.store, scope.root()).bounded(bounded).annotation(entry))
    }

    pub async fn overview(&self) -> Result<Overview> {
        let scope = self.enter(None)?;
        self.release_lapsed()?;
        let counts = self.store.counts(&scope)?;
        Ok(Overview {
            project: scope.root().map(PathBuf::from),
            counts,
            elsewhere: self.store.counts(&Scope::EVERYTHING)?.open.saturating_sub(counts.open),
            agents: relay::live_servers(&self.home).len(),
            browsers: self.browsers().await?,
            sessions: self.sessions()?.sessions,
        })
    }

    /// Notes can be read from a store that cannot be written, so a failure is only logged.
    pub(super) fn record(&self, readings: Vec<Reading>) {
        match self.store.record(&self.holder(), readings) {
            Ok(true) => relay::ring(&self.home),
            Ok(false) => {}
            Err(error) => tracing::warn!("This read is not recorded: {error:#}"),
        }
    }
}
