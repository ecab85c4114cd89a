//! One page of notes. Making it records nothing, so the next can be made while the client is busy
//! with this one.

use std::{
    num::NonZeroU32,
    time::{Duration, Instant},
};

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

/// Only a program asks for the next page this soon. A slower reader gets none that was made ahead,
/// since it may have edited a source file.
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
    limit: Option<NonZeroU32>,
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
    ahead: Option<Ahead>,
}

type Ahead = AbortOnDropHandle<Result<Prepared>>;

impl Agent {
    pub(super) async fn page(&self, query: &ReadQuery, statuses: Vec<Status>) -> Result<Feedback> {
        let request = self.request(query, statuses)?;
        let next = self.memory().next_page.take();
        let expected = next.filter(|next| next.request == request && Instant::now() < next.until);
        let is_paging = expected.is_some();
        let page = match self.unless_outdated(expected.and_then(|next| next.ahead)).await {
            Some(page) => page,
            None => {
                // Once for a run of pages. Notes can be read from a store that cannot be written.
                _ = self.release_lapsed();
                request.prepare(&self.store, usual_count(request.detail)).await?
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
            let (request, likely) = (Request { after, ..request }, feedback.annotations.room_for());
            let ahead = is_paging.then(|| self.make_ahead(request.clone(), likely));
            let until = Instant::now() + AT_ONCE;
            self.memory().next_page = Some(NextPage { request, until, ahead });
        }
        Ok(feedback)
    }

    fn make_ahead(&self, request: Request, likely: usize) -> Ahead {
        let store = self.store.clone();
        AbortOnDropHandle::new(tokio::spawn(async move {
            // Lets the page before it go out first.
            tokio::task::yield_now().await;
            request.prepare(&store, likely).await
        }))
    }

    /// The page, if it could be made and nobody has written to the store since.
    async fn unless_outdated(&self, ahead: Option<Ahead>) -> Option<Prepared> {
        let page = ahead?.await.ok()?.ok()?;
        (page.stamp == self.store.stamp().ok()?).then_some(page)
    }

    fn request(&self, query: &ReadQuery, statuses: Vec<Status>) -> Result<Request> {
        let own = self.enter(query.project.as_deref())?;
        let after = query.cursor.as_deref().map_or(Ok(0), parse_cursor)?;
        query.session_id.as_ref().map(|id| self.store.session(id)).transpose()?;
        let scope = if query.all { Scope::EVERYTHING } else { own.clone() };
        let filter = Filter { scope, session: query.session_id.clone(), statuses };
        let &ReadQuery { all, detail, limit, .. } = query;
        Ok(Request { reader: self.id.clone(), own, filter, all, detail, after, limit })
    }
}

impl Request {
    /// Unless it has a limit, it loads only as many notes as are `likely` to fit.
    async fn prepare(&self, store: &Store, likely: usize) -> Result<Prepared> {
        let limit = self.limit.map_or(likely, |limit| limit.get() as usize);
        let limit = limit.clamp(1, 3 * usual_count(self.detail));
        let reader = Some(&self.reader).filter(|_| !self.all);
        let Page { mut entries, mut more, is_up_to_date, stamp } =
            store.page(&self.filter, reader, self.after, limit, self.detail.depth())?;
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
}

/// About how many notes fit in a result.
fn usual_count(detail: Detail) -> usize {
    match detail {
        Detail::Brief => 100,
        Detail::Standard => 30,
        Detail::Full => 10,
    }
}

fn parse_cursor(cursor: &str) -> Result<i64> {
    let message = "This is not a cursor. Give the nextCursor of the last result, or none.";
    cursor.parse().map_err(|_| FailureCode::Invalid.because(message).into())
}

#[cfg(test)]
mod tests {
    use super::{super::samples::Shelf, *};
    use crate::store::AgentAction;

    async fn is_used_after(meanwhile: impl FnOnce(&Shelf, &NoteId)) -> bool {
        let shelf = Shelf::new();
        let agent = &shelf.agent;
        let first = agent.read(&ReadQuery::default()).await.unwrap().annotations[0].id.clone();
        let request = agent.request(&ReadQuery::default(), vec![Status::Pending]).unwrap();
        let ahead = agent.make_ahead(request, 1);
        while !ahead.is_finished() {
            tokio::task::yield_now().await;
        }
        meanwhile(&shelf, &first);
        agent.unless_outdated(Some(ahead)).await.is_some()
    }

    fn resolve(store: &Store, Shelf { agent, .. }: &Shelf, note: &NoteId) {
        let action = AgentAction::Resolve { summary: String::new() };
        store.apply(&agent.holder(), &[(note.clone(), None)], &action).unwrap();
    }

    #[tokio::test]
    async fn a_page_made_ahead_is_used_until_anybody_writes() {
        let other = |shelf: &Shelf| Store::new(shelf.agent.home());
        assert!(is_used_after(|shelf, _| _ = other(shelf).projects().unwrap()).await);
        assert!(!is_used_after(|shelf, note| resolve(shelf.agent.store(), shelf, note)).await);
        assert!(!is_used_after(|shelf, note| resolve(&other(shelf), shelf, note)).await);
    }
}
