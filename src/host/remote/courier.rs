//! Keeps one machine in step: it gets what is routed to it, and we mirror what becomes of that.

use std::{
    collections::{BTreeSet, HashSet},
    convert::Infallible,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Result, ensure};
use tokio::{sync::Notify, time::sleep};

use super::{
    Host, Link,
    view::{self, View},
};
use crate::{
    agent::{display_name, json_length},
    model::*,
    project::Remote,
    protocol::*,
    store::{Depth, Parcel, Reception},
};

/// Only a question shows that a link has died in silence, as when a laptop changes network.
const HEARTBEAT: Duration = Duration::from_secs(120);
const REPORT_BATCH: usize = 100;
/// What a note's thread and proof may take in our store.
const MIRRORED_BYTES: usize = 4 << 20;

/// The notes that may have changed there.
#[derive(Default)]
pub struct News {
    notes: Mutex<BTreeSet<NoteId>>,
    arrived: Notify,
}

impl News {
    pub fn add(&self, notes: impl IntoIterator<Item = NoteId>) {
        let mut known = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        known.extend(notes);
        if !known.is_empty() {
            self.arrived.notify_one();
        }
    }

    fn take_batch(&self) -> Vec<NoteId> {
        let mut known = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        std::iter::from_fn(|| known.pop_first()).take(REPORT_BATCH).collect()
    }
}

struct Courier<'a> {
    link: &'a Link,
    /// What it was last told.
    told: Option<View>,
    /// The notes that were sent anew, so that a machine which keeps none is not fed for ever.
    sent_again: HashSet<NoteId>,
}

/// Ends only with the link.
pub async fn run(link: &Link) -> Result<Infallible> {
    let Link { host, remote, news, .. } = link;
    let (mut committed, mut browser) = (host.committed.subscribe(), host.browser.subscribe());
    let (mut agents, mut nudge) = (host.agents.subscribe(), host.remotes.nudge.subscribe());
    let mut courier = Courier { link, told: None, sent_again: HashSet::new() };
    let own = remote.clone();
    news.add(host.blocking(move |host| host.store.notes_on(&own)).await?);
    loop {
        courier.survey().await?;
        courier.send_parcels().await?;
        courier.mirror().await?;
        host.remotes.faults.send_modify(|all| _ = all.remove(remote));
        tokio::select! {
            _ = committed.changed() => {}
            _ = browser.changed() => {}
            () = news.arrived.notified() => {}
            _ = agents.changed() => {}
            _ = nudge.changed() => courier.told = None,
            () = sleep(HEARTBEAT) => courier.told = None,
        }
    }
}

impl Courier<'_> {
    /// Tells it its tabs, learns which pages it serves, and routes their waiting notes to it.
    async fn survey(&mut self) -> Result<()> {
        let Link { host, remote, line, .. } = self.link;
        loop {
            let (own, told) = (remote.clone(), self.told.clone());
            let untold = move |host: &Host| {
                let view = Some(View::of(host, &own)?).filter(|view| Some(view) != told.as_ref());
                // Only once it has answered is it known which pages it serves.
                if view.is_none() {
                    view::route_waiting_notes(host, &own)?;
                }
                Ok(view)
            };
            let Some(view) = host.blocking(untold).await? else { return Ok(()) };
            let View { origins, ports, tabs, focused_at } = self.told.insert(view).clone();
            let Survey { now, served } = line.errand(Errand::Survey { origins, ports }).await?;
            line.set_clock(now);
            line.send(&FromExtension::Tabs { tabs, focused_at }).await;
            if host.router.atlas.set_served(remote, served) {
                host.tell_of_new_routes();
            }
        }
    }

    async fn send_parcels(&mut self) -> Result<()> {
        let host = &self.link.host;
        loop {
            let remote = self.link.remote.clone();
            let next = host.blocking(move |host| host.store.next_parcel(&remote)).await?;
            let Some(queued) = next else { return Ok(()) };
            let reception = self.send(&queued.parcel).await?;
            let remote = self.link.remote.clone();
            host.blocking(move |host| host.store.settle_parcel(&remote, &queued, reception))
                .await?;
            host.tell_of_commit();
        }
    }

    async fn send(&self, parcel: &Parcel) -> Result<Reception> {
        let Link { remote, line, news, .. } = self.link;
        match parcel {
            Parcel::Hand(bundle) => {
                self.send_pictures(bundle.notes.iter().flat_map(Note::pictures).collect()).await?;
                let mut bundle = bundle.clone();
                // It may have had them already, and then says nothing of its own accord.
                news.add(bundle.notes.iter().map(|note| note.draft.id.clone()));
                for note in &mut bundle.notes {
                    let project = note.project.take();
                    note.project = project.as_deref().and_then(Remote::path_of).map(Into::into);
                    note.holder = note.holder.take().and_then(|Holder { id, name }| {
                        Some(Holder { id: remote.agent_there(&id)?, name })
                    });
                }
                line.errand(Errand::Hand { bundle }).await.map(|()| Reception::Done)
            }
            Parcel::Act { id, note, action } => {
                if let PersonAction::Edit { draft, .. } = action {
                    self.send_pictures(draft.pictures().collect()).await?;
                }
                let act =
                    HostCall::Act { id: id.clone(), note: note.clone(), action: action.clone() };
                let done = unless_missing(line.call::<()>(act).await)?;
                Ok(done.map_or(Reception::Missing, |()| Reception::Done))
            }
            Parcel::Recall { note, .. } => {
                let is_gone = line.errand(Errand::Recall { note: note.clone() }).await?;
                Ok(if is_gone { Reception::Done } else { Reception::Kept })
            }
        }
    }

    async fn send_pictures(&self, ids: BTreeSet<&PictureId>) -> Result<()> {
        let Link { host, line, .. } = self.link;
        let mut answers = Vec::new();
        for id in ids {
            let id = id.clone();
            // A later edit may have dropped it.
            let picture = host.blocking(move |host| host.store.pictures().pack(&id)).await;
            if let Some(picture) = unless_missing(picture)? {
                answers.push(
                    line.start::<()>(HostCall::Errand { errand: Errand::Keep { picture } }).await,
                );
            }
        }
        for answer in answers {
            answer.await?;
        }
        Ok(())
    }

    /// Mirrors one batch of the news. What is left wakes the next round.
    async fn mirror(&mut self) -> Result<()> {
        let Link { host, remote, line, news } = self.link;
        let ids = news.take_batch();
        news.add([]);
        let mut ours = host.blocking(move |host| host.store.entries(&ids, Depth::Outline)).await?;
        ours.retain(|entry| remote.has(entry.note.project.as_deref()));
        if ours.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = ours.iter().map(|entry| entry.note.draft.id.clone()).collect();
        let standings: Vec<Standing> = line.errand(Errand::Report { notes: ids.clone() }).await?;
        let (mut report, mut unknown) = (Vec::new(), Vec::new());
        for (entry, mut standing) in ours.into_iter().zip(standings) {
            let id = entry.note.draft.id.clone();
            match &mut standing {
                Standing::Here(theirs) => self.make_ours(theirs, &entry.note).await?,
                Standing::Unknown if self.sent_again.contains(&id) => continue,
                Standing::Unknown => unknown.push(id.clone()),
                Standing::Removed => {}
            }
            report.push((id, standing));
        }
        let remote = remote.clone();
        if host.blocking(move |host| host.store.mirror(&remote, report)).await? {
            self.sent_again.extend(unknown);
            host.tell_of_commit();
        } else {
            news.add(ids);
        }
        Ok(())
    }

    /// Gives its holder and its proof's pictures ids that name nothing else here, and fetches those.
    async fn make_ours(&self, theirs: &mut Note, ours: &Note) -> Result<()> {
        let Link { host, remote, line, .. } = self.link;
        let size = json_length(&(&theirs.thread, &theirs.proof));
        ensure!(size <= MIRRORED_BYTES, "Note {} is too large there. Delete it.", ours.draft.id);
        theirs.holder = theirs.holder.take().and_then(|Holder { id, name }| {
            Some(Holder { id: remote.agent(&id)?, name: display_name(&name) })
        });
        let Some(Proof { before, after, difference, .. }) = &mut theirs.proof else {
            return Ok(());
        };
        for id in [before, after, difference].into_iter().flatten() {
            if ours.pictures().any(|own| own == id) {
                continue;
            }
            let there = std::mem::replace(id, PictureId::named(&format!("{remote}\n{id}")));
            if host.store.pictures().path(id).is_none()
                && let Some(picture) =
                    unless_missing(line.call(HostCall::Picture { id: there }).await)?
            {
                let picture = Picture { id: id.clone(), ..picture };
                host.blocking(move |host| host.store.pictures().unpack(&picture)).await?;
            }
        }
        Ok(())
    }
}

fn unless_missing<T>(result: Result<T>) -> Result<Option<T>> {
    let is_missing = |failure: &Failure| failure.code == FailureCode::NotFound;
    match result {
        Err(error) if error.downcast_ref().is_some_and(is_missing) => Ok(None),
        result => result.map(Some),
    }
}
