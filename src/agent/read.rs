//! Reading, which takes nothing.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{
    Agent, Annotation, Annotations, Detail, Feedback, annotation::listed,
    annotations::RESULT_BYTES, feedback::Shown,
};
use crate::{
    model::*,
    project::Scope,
    protocol::{BrowserInfo, Counts, FailureCode},
    relay,
    store::{Filter, Page, Session},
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
        self.locate(&mut entries, &scope).await?;
        let [entry] = entries;
        let shown = [Shown::of(&entry, &self.id)];
        self.mark_read(&shown);
        self.memory().remember(&shown);
        Ok(self.presenter(detail, &scope).bounded(bounded).annotation(entry))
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

    async fn page(&self, query: &ReadQuery, statuses: Vec<Status>) -> Result<Feedback> {
        let own = self.enter(query.project.as_deref())?;
        let after = query.cursor.as_deref().map_or(Ok(0), parse_cursor)?;
        query.session_id.as_ref().map(|id| self.store.session(id)).transpose()?;
        let scope = if query.all { Scope::EVERYTHING } else { own.clone() };
        let filter = Filter { scope, session: query.session_id.clone(), statuses };
        // About as many as fit, so that few are loaded in vain.
        let page_size = match query.detail {
            Detail::Brief => 100,
            Detail::Standard => 30,
            Detail::Full => 10,
        };
        let limit =
            query.limit.map_or(page_size, |limit| (limit.get() as usize).min(3 * page_size));
        // Notes can be read from a store that cannot be written.
        _ = self.release_lapsed();
        let reader = Some(&self.id).filter(|_| !query.all);
        let Page { mut entries, mut more, is_up_to_date } =
            self.store.page(&filter, reader, after, limit, query.detail.depth())?;
        self.locate(&mut entries, &own).await?;

        let presenter = self.presenter(query.detail, &own);
        let (mut shown, mut annotations, mut last) = (Vec::new(), Annotations::default(), after);
        for entry in entries {
            let (sequence, note) = (entry.sequence, Shown::of(&entry, &self.id));
            if !annotations.add_within(RESULT_BYTES, presenter.annotation(entry))? {
                more = true;
                break;
            }
            last = sequence;
            shown.push(note);
        }
        self.mark_read(&shown);
        let mut feedback = self.feedback(&shown, annotations);
        if !is_up_to_date {
            feedback.deleted = self.store.withdrawals(&self.id).ok().and_then(listed);
        }
        if more {
            feedback.next_cursor = Some(last.to_string());
            feedback.hint = Some("There are more. Read again with nextCursor as `cursor`.".into());
        }
        self.explain_empty(&mut feedback, &filter.scope)?;
        Ok(feedback)
    }

    fn mark_read(&self, shown: &[Shown]) {
        let unread = shown.iter().filter(|note| note.unread);
        let unread: Vec<_> = unread.map(|note| (note.id.clone(), note.revision)).collect();
        if !unread.is_empty() && self.store.mark_read(&self.holder(), &unread).is_ok() {
            relay::ring(&self.home);
        }
    }
}

fn parse_cursor(cursor: &str) -> Result<i64> {
    let message = "This is not a cursor. Give the nextCursor of the last result, or none.";
    cursor.parse().map_err(|_| FailureCode::Invalid.because(message).into())
}
