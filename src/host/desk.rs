//! The host's work on the store, one job at a time, so that the extension hears of things in the
//! order in which they happened.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Result;
use tokio::{sync::mpsc, time::sleep};

use super::{Host, Peer};
use crate::{
    housekeeping,
    model::*,
    project::{Scope, origin_of},
    protocol::*,
    relay,
    store::Depth,
};

/// Events read at once, which bounds the size of one message.
const BATCH: u32 = 200;

pub enum Job {
    Call { id: u32, call: Box<HostCall> },
    Tabs { tabs: Vec<OpenedTab>, focused_at: Millis },
}

struct Desk<'a> {
    host: &'a Arc<Host>,
    /// The last event that the extension has heard of.
    cursor: Option<i64>,
    next_look: Millis,
}

/// Ends when the queue does.
pub async fn work(host: &Arc<Host>, mut queue: mpsc::Receiver<Job>) {
    let mut desk = Desk { host, cursor: None, next_look: Millis::MAX };
    desk.find_cursor().await;
    loop {
        tokio::select! {
            job = queue.recv() => match job {
                Some(Job::Call { id, call }) => desk.call(id, *call).await,
                Some(Job::Tabs { tabs, focused_at }) => desk.publish_tabs(Some((tabs, focused_at))).await,
                None => return,
            },
            () = host.look.notified() => desk.look().await,
            () = sleep(until(desk.next_look)) => desk.look().await,
        }
    }
}

impl Desk<'_> {
    /// The store may not have opened when the host started.
    async fn find_cursor(&mut self) {
        if self.cursor.is_none() {
            self.cursor = self.host.blocking(|host| host.store.last_event()).await.ok();
        }
    }

    async fn call(&mut self, id: u32, call: HostCall) {
        self.find_cursor().await;
        let writes = !matches!(call, HostCall::Site { .. } | HostCall::Routing { .. });
        let outcome = self.host.answer(call).await;
        if writes {
            self.host.committed.send_replace(());
            relay::ring(&self.host.home);
            // The pin comes before the acknowledgement, on which the extension drops its draft.
            _ = self.tell_changes().await;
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
    async fn look(&mut self) {
        let tidy = |host: &Host| {
            if host.store.release_lapsed(|id| relay::is_running(&host.home, id))? {
                relay::ring(&host.home);
            }
            if let Err(error) = housekeeping::run_if_due(&host.home, &host.store) {
                tracing::warn!("{error:#}");
            }
            host.store.next_lapse()
        };
        let next_lapse = self.host.blocking(tidy).await;
        let routine = after(housekeeping::INTERVAL);
        self.next_look =
            next_lapse.as_ref().map_or(routine, |lapse| lapse.unwrap_or(routine).min(routine));
        if let Err(error) = self.tell_changes().await.and(next_lapse) {
            tracing::warn!("{error:#}");
        }
    }

    async fn tell_changes(&mut self) -> Result<()> {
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
    for entry in host.store.entries(&Vec::from_iter(removed.clone()), Depth::Whole)? {
        let page = host.router.project(&entry.note.url)?;
        if page.is_none() || entry.note.project.is_none() || page == entry.note.project {
            removed.remove(&entry.note.draft.id);
            notes.push(entry.note);
        }
    }
    let counts = host.store.counts(&Scope::EVERYTHING)?;
    let removed = removed.into_iter().collect();
    Ok((cursor, Some(ToExtension::Changed { notes, removed, counts })))
}
