//! One page of notes. Making it changes nothing, so the next can be made while the client is busy
//! with this one.

use std::time::{Duration, Instant};

use anyhow::Result;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Agent, Annotations, Detail, Feedback, Presenter, ReadQuery, annotation::listed,
    annotations::RESULT_BYTES, feedback::Shown, locate::locate,
};
use crate::{
    model::*,
    project::Scope,
    protocol::FailureCode,
    store::{Filter, Page, Reading, Stamp, Store},
};

/// Only a program asks for the next page this soon. For a slower reader none is made ahead, since
/// it may edit a source file in between.
const AT_ONCE: Duration = Duration::from_millis(100);

/// All that a page depends on, besides the store and the project's files.
#[derive(Clone, PartialEq)]
struct Request {
    reader: AgentId,
    own: Scope,
    filter: Filter,
    /// Whether other agents' notes are wanted too.
    all: bool,
    detail: Detail,
    after: i64,
    limit: usize,
}

/// A page that no agent has been given yet.
struct Prepared {
    stamp: Stamp,
    annotations: Annotations,
    shown: Vec<Shown>,
    readings: Vec<Reading>,
    /// Where the next page starts, if there is one.
    more_after: Option<i64>,
    is_up_to_date: bool,
}

/// The page after the one that was given last.
pub(super) struct NextPage {
    request: Request,
    until: Instant,
    ahead: Option<AbortOnDropHandle<Result<Prepared>>>,
}

impl Agent {
    pub(super) async fn page(&self, query: &ReadQuery, statuses: Vec<Status>) -> Result<Feedback> {
        let request = self.request(query, statuses)?;
        let next = self.memory().next_page.take();
        let expected = next.filter(|next| next.request == request && Instant::now() < next.until);
        let is_paging = expected.is_some();
        let page = match self.made_ahead(expected).await {
            Some(page) => page,
            None => {
                // Notes can be read from a store that cannot be written.
                _ = self.release_lapsed();
                request.prepare(&self.store).await?
            }
        };

        self.record(page.readings);
        let mut feedback = self.feedback(page.shown, page.annotations);
        if !page.is_up_to_date {
            feedback.deleted = self.store.withdrawals(&self.id).ok().and_then(listed);
        }
        self.explain_empty(&mut feedback, &request.filter.scope)?;
        if let Some(after) = page.more_after {
            feedback.next_cursor = Some(after.to_string());
            feedback.hint = Some("There are more. Read again with nextCursor as `cursor`.".into());
            let request = Request { after, ..request };
            let ahead = is_paging.then(|| request.clone().prepare_soon(self.store.clone()));
            let until = Instant::now() + AT_ONCE;
            self.memory().next_page = Some(NextPage { request, until, ahead });
        }
        Ok(feedback)
    }

    /// The page, if it was made ahead and nobody has written to the store since.
    async fn made_ahead(&self, expected: Option<NextPage>) -> Option<Prepared> {
        let page = expected?.ahead?.await.ok()?.ok()?;
        (page.stamp == self.store.stamp().ok()?).then_some(page)
    }

    fn request(&self, query: &ReadQuery, statuses: Vec<Status>) -> Result<Request> {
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
        let &ReadQuery { all, detail, .. } = query;
        Ok(Request { reader: self.id.clone(), own, filter, all, detail, after, limit })
    }
}

impl Request {
    async fn prepare(&self, store: &Store) -> Result<Prepared> {
        let reader = Some(&self.reader).filter(|_| !self.all);
        let Page { mut entries, mut more, is_up_to_date, stamp } =
            store.page(&self.filter, reader, self.after, self.limit, self.detail.depth())?;
        let mut readings = locate(store, &self.reader, &mut entries, &self.own).await?;

        let presenter = Presenter::new(self.detail, store, self.own.root());
        let (mut shown, mut annotations) = (Vec::new(), Annotations::default());
        let mut last = self.after;
        for (entry, reading) in entries.into_iter().zip(&mut readings) {
            let (sequence, note) = (entry.sequence, Shown::of(&entry));
            if !annotations.add_within(RESULT_BYTES, &presenter.annotation(entry))? {
                more = true;
                break;
            }
            (last, reading.is_given) = (sequence, true);
            shown.push(note);
        }
        let more_after = more.then_some(last);
        Ok(Prepared { stamp, annotations, shown, readings, more_after, is_up_to_date })
    }

    fn prepare_soon(self, store: Store) -> AbortOnDropHandle<Result<Prepared>> {
        AbortOnDropHandle::new(tokio::spawn(async move {
            // Lets the page before it go out first.
            tokio::task::yield_now().await;
            self.prepare(&store).await
        }))
    }
}

fn parse_cursor(cursor: &str) -> Result<i64> {
    let message = "This is not a cursor. Give the nextCursor of the last result, or none.";
    cursor.parse().map_err(|_| FailureCode::Invalid.because(message).into())
}
