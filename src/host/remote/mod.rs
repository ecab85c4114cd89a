//! Agents on other machines. For each command that `install --via` recorded, this host starts a
//! second host there, and stands in for its extension.
//!
//! A note is committed here first. The [`courier`] carries it over and mirrors what becomes of it,
//! and [`requests`] carries the agents' requests back. The other end is not trusted: it learns only
//! of the pages that are routed to it, and nothing that it says is used as a path here.

pub mod atlas;
mod courier;
mod errands;
mod line;
mod requests;
mod view;

use std::{
    collections::{BTreeMap, HashMap},
    convert::Infallible,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use tokio::{
    sync::watch,
    task::{JoinSet, spawn_blocking},
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use self::line::{Incoming, Line};
use super::Host;
use crate::{agent::display_name, model::PageLine, project::Remote, protocol::*, setup};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A link that lasted this long was sound, and its loss starts the waits afresh.
const STEADY: Duration = Duration::from_secs(10);
const MOST_AGENTS: usize = 100;
const MOST_REQUESTS: usize = 32;

/// What the rest of the host knows of the links.
#[derive(Default)]
pub struct Remotes {
    lines: Mutex<HashMap<Remote, Arc<Line>>>,
    /// Why each link last failed, until it has carried all that was waiting.
    faults: watch::Sender<BTreeMap<Remote, String>>,
    /// Marked when the person is at a page: a link that is down tries again, and one that is up
    /// asks again who serves what.
    pub nudge: watch::Sender<()>,
}

impl Remotes {
    fn lines(&self) -> MutexGuard<'_, HashMap<Remote, Arc<Line>>> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The links that are failing, for the status page.
    pub fn checks(&self) -> Vec<Check> {
        let check = |(remote, fault)| Check {
            name: "Remote link".into(),
            ok: false,
            finding: format!("{remote}: {fault}"),
            fix: Some("Its notes wait here. Run `annotation-overlay doctor` on both sides.".into()),
        };
        self.faults.borrow().iter().map(check).collect()
    }

    /// Tries the link to the machine of `project` again now, if it is down.
    pub fn hurry(&self, project: Option<&Path>) {
        if Remote::of(project).is_some_and(|remote| !self.lines().contains_key(&remote)) {
            self.nudge.send_replace(());
        }
    }

    pub async fn forward<T: DeserializeOwned>(&self, remote: &Remote, call: HostCall) -> Result<T> {
        let Some(line) = self.lines().get(remote).cloned() else {
            bail!("`{remote}` is not connected. `annotation-overlay doctor` says why.");
        };
        line.call(call).await
    }
}

/// The running links. Dropping this ends them.
#[derive(Default)]
pub struct Links(Option<BTreeMap<Remote, AbortOnDropHandle<()>>>);

impl Links {
    /// Starts and ends links, to match the recorded commands.
    pub fn update(&mut self, host: &Arc<Host>) {
        // `doctor` reports a list that cannot be read.
        let Ok(commands) = setup::remotes::list(&host.home) else { return };
        let wanted: BTreeMap<_, _> =
            commands.into_iter().map(|command| (Remote::behind(&command), command)).collect();
        if self.0.as_ref().is_some_and(|links| links.keys().eq(wanted.keys())) {
            return;
        }
        let remotes: Vec<_> = wanted.keys().cloned().collect();
        host.router.atlas.keep(&remotes);
        host.remotes.faults.send_modify(|all| all.retain(|remote, _| remotes.contains(remote)));
        let links = self.0.get_or_insert_default();
        links.retain(|remote, _| wanted.contains_key(remote));
        for (remote, command) in wanted {
            let link = stay_linked(host.clone(), remote.clone(), command);
            links.entry(remote).or_insert_with(|| AbortOnDropHandle::new(tokio::spawn(link)));
        }
        let host = host.clone();
        spawn_blocking(move || match host.store.keep_remotes(&remotes) {
            Ok(true) => host.tell_of_commit(),
            Ok(false) => {}
            Err(error) => tracing::warn!("{error:#}"),
        });
    }
}

async fn stay_linked(host: Arc<Host>, remote: Remote, command: Vec<String>) {
    let mut wait = FIRST_WAIT;
    loop {
        let started = Instant::now();
        let Err(error) = link(&host, &remote, &command).await;
        wait = if started.elapsed() > STEADY { FIRST_WAIT } else { LONGEST_WAIT.min(wait * 2) };
        tracing::warn!("The link through `{remote}` is down, and its notes wait: {error:#}");
        let fault = PageLine::from(format!("{error:#}")).to_string();
        host.remotes.faults.send_modify(|all| _ = all.insert(remote.clone(), fault));
        // The extension asks for its routes when the agents leave, which must not count as a nudge.
        sleep(FIRST_WAIT).await;
        if timeout(wait - FIRST_WAIT, host.remotes.nudge.subscribe().changed()).await.is_ok() {
            wait = FIRST_WAIT;
        }
    }
}

/// One connection. However it ends, its agents leave the toolbar.
struct Link {
    host: Arc<Host>,
    remote: Remote,
    line: Arc<Line>,
    /// The notes that may have changed there.
    news: courier::News,
}

impl Drop for Link {
    fn drop(&mut self) {
        self.host.remotes.lines().remove(&self.remote);
        self.line.hang_up();
        self.show_agents(Vec::new());
    }
}

async fn link(host: &Arc<Host>, remote: &Remote, command: &[String]) -> Result<Infallible> {
    let (line, incoming) = Line::open(command)?;
    let line = Arc::new(line);
    let browser = host.browser.borrow().clone();
    if let Some(BrowserInfo { id: browser, name: browser_name, .. }) = browser {
        line.send(&FromExtension::Hello { protocol: VERSION, browser, browser_name }).await;
    }
    host.remotes.lines().insert(remote.clone(), line.clone());
    let news = courier::News::default();
    let link = Link { host: host.clone(), remote: remote.clone(), line, news };
    tokio::select! {
        ended = link.listen(incoming) => ended,
        ended = courier::run(&link) => ended,
    }
}

impl Link {
    async fn listen(&self, mut incoming: Incoming) -> Result<Infallible> {
        let mut requests = JoinSet::new();
        loop {
            match incoming.next().await? {
                ToExtension::Welcome { protocol: VERSION, .. } => {}
                ToExtension::Welcome { version, .. } => bail!(
                    "annotation-overlay is {version:?} there and {:?} here. Install the same on both.",
                    env!("CARGO_PKG_VERSION")
                ),
                ToExtension::Error { failure } => return Err(failure.into()),
                ToExtension::Reply { id, outcome } => self.line.settle(id, outcome),
                ToExtension::Agents { agents } => {
                    let ours = agents.into_iter().filter_map(|agent| self.as_ours(agent));
                    let agents: Vec<_> = ours.take(MOST_AGENTS).collect();
                    let projects = agents.iter().filter_map(|agent| agent.project.clone());
                    self.host.router.atlas.set_projects(&self.remote, projects.collect());
                    self.show_agents(agents);
                }
                ToExtension::Changed { notes, removed, .. } => {
                    self.news.add(notes.into_iter().map(|note| note.draft.id).chain(removed));
                }
                ToExtension::Request { id, deadline, request } => {
                    while requests.try_join_next().is_some() {}
                    if requests.len() < MOST_REQUESTS {
                        let (host, line) = (self.host.clone(), self.line.clone());
                        let (remote, deadline) = (self.remote.clone(), line.our_time(deadline));
                        requests.spawn(async move {
                            let answer = requests::answer(&host, &remote, deadline, *request).await;
                            line.send(&FromExtension::Reply { id, outcome: Outcome::of(answer) })
                                .await;
                        });
                    }
                }
            }
        }
    }

    fn as_ours(&self, agent: AgentInfo) -> Option<AgentInfo> {
        Some(AgentInfo {
            id: self.remote.agent(&agent.id)?,
            name: display_name(&agent.name),
            project: Some(self.remote.project(agent.project.as_deref())),
            watching: agent.watching,
        })
    }

    fn show_agents(&self, agents: Vec<AgentInfo>) {
        self.host.agents.send_if_modified(|all| {
            let before = all.clone();
            all.retain(|_, agent| !self.remote.has(agent.project.as_deref()));
            all.extend(agents.into_iter().map(|agent| (agent.id.clone(), agent)));
            *all != before
        });
    }
}
