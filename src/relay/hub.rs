//! The server's end of the relay: its socket, and the browsers connected to it.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, Once, Weak,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use serde::de::DeserializeOwned;
use tokio::{
    sync::{oneshot, watch},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{Directory, Kind, Outlet, Record, live_hosts, socket};
use crate::{
    home::Home,
    model::{AgentId, BrowserId, after},
    protocol::*,
};

/// A host connects within milliseconds of the announcement, unless it is suspended.
const CONNECT_TIME: Duration = Duration::from_millis(700);

/// A socket that this process owns. Dropping it takes the socket away.
pub struct Hub(Arc<Shared>);

struct Shared {
    home: Home,
    id: AgentId,
    listening: Mutex<Option<(Record, AbortOnDropHandle<()>)>>,
    hosts: watch::Sender<HashMap<u32, Host>>,
    agent: watch::Sender<Option<AgentInfo>>,
    changes: watch::Sender<()>,
    bell: Once,
    next_id: AtomicU32,
}

struct Host {
    outlet: Outlet,
    /// The error if it speaks another version. Nothing until it has introduced itself.
    browser: Option<Result<BrowserInfo, Failure>>,
    replies: HashMap<u32, oneshot::Sender<Outcome>>,
}

impl Hub {
    /// Listens, then announces the socket under `id`.
    pub fn open(home: &Home, id: &AgentId) -> Result<Self> {
        let hub = Self(Arc::new(Shared {
            home: home.clone(),
            id: id.clone(),
            listening: Mutex::default(),
            hosts: watch::Sender::default(),
            agent: watch::Sender::default(),
            changes: watch::Sender::default(),
            bell: Once::new(),
            next_id: AtomicU32::default(),
        }));
        hub.stay_announced()?;
        Ok(hub)
    }

    /// Announces the socket again if somebody has removed the run directory.
    pub fn stay_announced(&self) -> Result<()> {
        self.0.announce().map(drop)
    }

    /// Tells the browsers which agent this is.
    pub fn present(&self, agent: AgentInfo) {
        self.0.agent.send_if_modified(|known| known.replace(agent.clone()) != Some(agent));
    }

    /// Marks a change whenever a host says that the store changed, connects or leaves.
    pub fn relayed_changes(&self) -> watch::Receiver<()> {
        self.0.changes.subscribe()
    }

    /// Also hears the bell from now on, since with no browser running no host relays it.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.0.bell.call_once(|| match Directory::watch(&self.0.home) {
            Ok(directory) => drop(tokio::spawn(hear_bell(Arc::downgrade(&self.0), directory))),
            Err(error) => tracing::warn!("{error:#}"),
        });
        self.relayed_changes()
    }

    /// The connected browsers, once every running host has had its chance to connect.
    pub async fn browsers(&self) -> Result<Vec<BrowserInfo>> {
        self.stay_announced()?;
        let running = live_hosts(&self.0.home);
        let mut hosts = self.0.hosts.subscribe();
        let all_here = |hosts: &HashMap<u32, Host>| introduced(hosts).count() >= running;
        _ = timeout(CONNECT_TIME, hosts.wait_for(all_here)).await;
        let hosts = hosts.borrow();
        let browsers: Vec<_> = introduced(&hosts).flatten().cloned().collect();
        match introduced(&hosts).find_map(|browser| browser.as_ref().err()) {
            Some(mismatch) if browsers.is_empty() => Err(mismatch.clone().into()),
            _ => Ok(browsers),
        }
    }

    /// Waits until a `wanted` browser is connected.
    pub async fn wait_for_browser(
        &self,
        patience: Duration,
        wanted: impl Fn(&BrowserInfo) -> bool,
    ) -> Option<BrowserInfo> {
        let first = |hosts: &HashMap<u32, Host>| {
            introduced(hosts).flatten().find(|one| wanted(one)).cloned()
        };
        let mut hosts = self.0.hosts.subscribe();
        let hosts = timeout(patience, hosts.wait_for(|hosts| first(hosts).is_some())).await;
        first(&*hosts.ok()?.ok()?)
    }

    /// Asks one browser, and waits at most `patience` for its answer.
    pub async fn request<T: DeserializeOwned>(
        &self,
        browser: &BrowserId,
        request: TabRequest,
        patience: Duration,
    ) -> Result<T, Failure> {
        let id = self.0.next_id.fetch_add(1, Ordering::Relaxed);
        let deadline = after(patience);
        let message = FromServer::Request { id, deadline, request: Box::new(request) };
        let (sender, reply) = oneshot::channel();
        self.0.hosts.send_if_modified(|hosts| {
            let is_ours =
                |host: &Host| matches!(&host.browser, Some(Ok(info)) if info.id == *browser);
            // After a remote link died in silence, its host lingers beside the new one.
            let latest =
                hosts.iter_mut().filter(|(_, host)| is_ours(host)).max_by_key(|one| *one.0);
            if let Some((_, host)) = latest.filter(|(_, host)| host.outlet.offer(&message)) {
                host.replies.retain(|_, waiting| !waiting.is_closed());
                host.replies.insert(id, sender);
            }
            false
        });
        match timeout(patience, reply).await {
            Ok(Ok(outcome)) => outcome.into_result(),
            Ok(Err(_)) => Err(FailureCode::NoBrowser.because(
                "The browser disconnected before it answered. If it is still open, try again.",
            )),
            Err(_) => Err(FailureCode::Timeout.because(format!(
                "The browser did not answer within {} s. The page may be frozen, or showing an \
                 alert. Ask the person to look at it, then try again.",
                patience.as_secs()
            ))),
        }
    }
}

fn introduced(hosts: &HashMap<u32, Host>) -> impl Iterator<Item = &Result<BrowserInfo, Failure>> {
    hosts.values().filter_map(|host| host.browser.as_ref())
}

impl Shared {
    /// Says whether it had to announce.
    fn announce(self: &Arc<Self>) -> Result<bool> {
        let mut listening = self.listening.lock().expect("no panic while announcing");
        if listening.as_ref().is_some_and(|(record, _)| record.exists()) {
            return Ok(false);
        }
        *listening = None;
        let record = Record::start(&self.home, &self.id)?;
        let listener = socket::listen(&self.home, &self.id)?;
        let accepting =
            AbortOnDropHandle::new(tokio::spawn(accept(Arc::downgrade(self), listener)));
        *listening = Some((record.announce(Kind::Server)?, accepting));
        Ok(true)
    }

    fn is_announced(&self) -> bool {
        self.listening.lock().is_ok_and(|own| own.as_ref().is_some_and(|own| own.0.exists()))
    }

    fn hear(&self, link: u32, message: FromHost) {
        if message == FromHost::Changed {
            return self.changes.send_replace(());
        }
        self.hosts.send_modify(|hosts| {
            let Some(host) = hosts.get_mut(&link) else { return };
            match message {
                FromHost::Hello { protocol } if protocol != VERSION => {
                    host.browser = Some(Err(mismatch(protocol)));
                }
                FromHost::Browser { browser } if !matches!(host.browser, Some(Err(_))) => {
                    host.browser = Some(Ok(browser));
                }
                FromHost::Reply { id, outcome } => {
                    _ = host.replies.remove(&id).map(|waiting| waiting.send(outcome));
                }
                _ => {}
            }
        });
    }
}

fn mismatch(theirs: u32) -> Failure {
    FailureCode::Outdated.because(if theirs > VERSION {
        "annotation-overlay was upgraded while this server ran. Ask the person to restart the agent."
    } else {
        "The browser runs an older annotation-overlay. Ask the person to run `annotation-overlay \
         install`."
    })
}

async fn accept(hub: Weak<Shared>, listener: Listener) {
    let mut links = tokio::task::JoinSet::new();
    while let Ok(stream) = listener.accept().await {
        while links.try_join_next().is_some() {}
        links.spawn(serve(hub.clone(), stream));
    }
}

/// Forgets its host however the link ends.
struct Link(Weak<Shared>, u32);

impl Drop for Link {
    fn drop(&mut self) {
        let Some(hub) = self.0.upgrade() else { return };
        hub.hosts.send_modify(|hosts| _ = hosts.remove(&self.1));
        // The host may have died between a commit and telling of it.
        hub.changes.send_replace(());
    }
}

async fn serve(hub: Weak<Shared>, stream: Stream) {
    let (input, output) = tokio::io::split(stream);
    let outlet = Outlet::new(output);
    let Some(shared) = hub.upgrade() else { return };
    let link = Link(hub.clone(), shared.next_id.fetch_add(1, Ordering::Relaxed));
    let host = Host { outlet: outlet.clone(), browser: None, replies: HashMap::new() };
    outlet.offer(&FromServer::Hello { protocol: VERSION });
    shared.hosts.send_modify(|hosts| _ = hosts.insert(link.1, host));
    shared.changes.send_replace(());
    let mut agent = shared.agent.subscribe();
    drop(shared);

    let present = async {
        agent.mark_changed();
        while agent.changed().await.is_ok() {
            let Some(agent) = agent.borrow_and_update().clone() else { continue };
            outlet.send(&FromServer::Agent { agent }).await;
        }
    };
    let listen = async {
        let mut reader = frame::Reader::new(input);
        while let (Some(json), Some(hub)) = (reader.next().await, hub.upgrade()) {
            match json.and_then(|json| frame::decode(&json)) {
                Ok(message) => hub.hear(link.1, message),
                Err(failure) => tracing::warn!("From a host: {failure}"),
            }
        }
    };
    tokio::select! { () = present => {}, () = listen => {} }
}

async fn hear_bell(hub: Weak<Shared>, mut directory: Directory) -> Option<()> {
    loop {
        directory.changed().await;
        if !hub.upgrade()?.is_announced() {
            sleep(Directory::REMOVAL_TIME).await;
            let hub = hub.upgrade().filter(|hub| hub.home.data().exists())?;
            directory = hub.announce().and_then(|_| Directory::watch(&hub.home)).ok()?;
        }
        hub.upgrade()?.changes.send_replace(());
    }
}
