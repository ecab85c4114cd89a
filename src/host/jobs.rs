//! The host's job queue. It works on the store one job at a time, so that the extension learns of
//! things in the order in which they happened.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    sync::Arc,
};

use anyhow::Result;
use tokio::{sync::mpsc, time::sleep};

use super::{Host, Peer};
use crate::{
    housekeeping,
    model::*,
    project::{Scope, origin_of},
    protocol::*,
    relay,
    store::{Depth, StoredNote},
};

/// Events read at once, which bounds the size of one message.
const BATCH: u32 = 200;

pub enum Job {
    Call { id: u32, call: Box<HostCall> },
    Tabs { tabs: Vec<OpenedTab>, focused_at: Millis },
}

struct Worker<'a> {
    host: &'a Arc<Host>,
    /// The last event that the extension was told of.
    cursor: Option<i64>,
    next_refresh: Millis,
}

/// Ends when the queue does.
pub async fn work(host: &Arc<Host>, mut queue: mpsc::Receiver<Job>) {
    let mut worker = Worker { host, cursor: None, next_refresh: Millis::MAX };
    worker.find_cursor().await;
    loop {
        tokio::select! {
            job = queue.recv() => match job {
                Some(Job::Call { id, call }) => worker.call(id, *call).await,
                Some(Job::Tabs { tabs, focused_at }) => worker.publish_tabs(Some((tabs, focused_at))).await,
                None => return,
            },
            () = host.store_changed.notified() => worker.refresh().await,
            () = sleep(until(worker.next_refresh)) => worker.refresh().await,
        }
    }
}

impl Worker<'_> {
    /// The store may not have opened when the host started.
    async fn find_cursor(&mut self) {
        if self.cursor.is_none() {
            self.cursor = self.host.blocking(|host| host.store.last_event()).await.ok();
        }
    }

    async fn call(&mut self, id: u32, call: HostCall) {
        self.find_cursor().await;
        let writes = !matches!(
            call,
            HostCall::Site { .. } | HostCall::Page { .. } | HostCall::Routing { .. }
        );
        let outcome = self.host.answer(call).await;
        if writes {
            self.host.committed.send_replace(());
            relay::notify_change(&self.host.home);
            // The pin comes before the acknowledgement, on which the extension drops its draft.
            _ = self.send_changes().await;
        }
        self.host.reply(id, outcome).await;
        self.publish_tabs(None).await;
    }

    /// Tells the servers the opened tabs, with the projects that their pages have now.
    async fn publish_tabs(&self, new: Option<(Vec<OpenedTab>, Millis)>) {
        let Some(mut browser) = self.host.browser.borrow().clone() else { return };
        if let Some((tabs, focused_at)) = new {
            browser.tabs = tabs.into_iter().map(|tab| RoutedTab { tab, project: None }).collect();
            browser.focused_at = focused_at;
        }
        let publish = move |host: &Host| {
            for routed in &mut browser.tabs {
                routed.project = host.router.project(&routed.tab.url).unwrap_or_default();
            }
            host.browser.send_if_modified(|known| known.replace(browser.clone()) != Some(browser));
            Ok(())
        };
        _ = self.host.blocking(publish).await;
    }

    /// Catches up with other processes, and with the clock.
    async fn refresh(&mut self) {
        let expire = |host: &Host| {
            if host.store.expire_claims(|id| relay::is_running(&host.home, id))? {
                relay::notify_change(&host.home);
            }
            if let Err(error) = housekeeping::run_if_due(&host.home, &host.store) {
                tracing::warn!("{error:#}");
            }
            host.store.next_claim_expiry()
        };
        let next_expiry = self.host.blocking(expire).await;
        let routine = after(housekeeping::INTERVAL);
        self.next_refresh =
            next_expiry.as_ref().map_or(routine, |expiry| expiry.unwrap_or(routine).min(routine));
        if let Err(error) = self.send_changes().await.and(next_expiry) {
            tracing::warn!("{error:#}");
        }
    }

    async fn send_changes(&mut self) -> Result<()> {
        loop {
            let cursor = self.cursor;
            let (cursor, message) = self.host.blocking(move |host| changes(host, cursor)).await?;
            self.cursor = Some(cursor);
            let Some(message) = message else { return Ok(()) };
            self.host.committed.send_replace(());
            self.host.extension.send(&message).await;
        }
    }
}

/// The next batch of changes after `cursor`, and the cursor that follows it.
fn changes(host: &Host, cursor: Option<i64>) -> Result<(i64, Option<ToExtension>)> {
    let latest = host.store.last_event()?;
    // A store that was set aside counts from the start again.
    let cursor = cursor.map_or(latest, |cursor| if cursor > latest { 0 } else { cursor });
    let events = host.store.events(cursor, BATCH)?;
    let Some(cursor) = events.last().map(|event| event.sequence) else { return Ok((cursor, None)) };
    let followed = events
        .into_iter()
        .filter(|event| host.peer == Peer::Host || host.router.knows(&origin_of(&event.url)));
    let mut removed: BTreeSet<_> = followed.map(|event| event.annotation_id).collect();
    let mut notes = Vec::new();
    let mut shown = HashMap::new();
    for StoredNote { note, .. } in
        host.store.notes(&Vec::from_iter(removed.clone()), Depth::Whole)?
    {
        let projects = match shown.entry(note.url.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(host.router.shown_projects(&note.url)?),
        };
        if projects.contains(&note.project) {
            removed.remove(&note.draft.id);
            notes.push(note);
        }
    }
    let counts = host.store.counts(&Scope::Everything)?;
    let removed = removed.into_iter().collect();
    Ok((cursor, Some(ToExtension::Changed { notes, removed, counts })))
}
