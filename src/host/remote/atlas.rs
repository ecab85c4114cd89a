//! Which other machine a page comes from, when nothing on this one explains it.
//!
//! Only a page that a machine could be serving is ever routed to it unasked. What is known of a
//! machine outlasts a dropped link, so that its notes queue for it meanwhile.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use url::Url;

use crate::{
    project::{PortOwner, Remote, local_port},
    protocol::RouteReason,
};

#[derive(Default)]
pub struct Atlas(Mutex<BTreeMap<Remote, Machine>>);

#[derive(Default)]
struct Machine {
    /// The projects in which its agents work.
    projects: BTreeSet<PathBuf>,
    served: BTreeMap<u16, PathBuf>,
}

/// The page's port, if `remote` could be serving it: the page has that machine's name, or it is
/// on localhost and no process here makes it.
pub fn port_on(remote: &Remote, url: &str, owner: Option<&PortOwner>) -> Option<u16> {
    let forwarded = local_port(url).filter(|_| owner.is_none_or(PortOwner::is_forwarder));
    let named = || {
        Url::parse(url).ok().filter(|url| url.host_str().is_some_and(|host| remote.is_called(host)))
    };
    forwarded.or_else(|| named().filter(|_| owner.is_none())?.port_or_known_default())
}

impl Atlas {
    fn machines(&self) -> MutexGuard<'_, BTreeMap<Remote, Machine>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Knows these machines from now on, and no others.
    pub fn keep(&self, remotes: &[Remote]) {
        let mut machines = self.machines();
        machines.retain(|remote, _| remotes.contains(remote));
        remotes.iter().for_each(|remote| _ = machines.entry(remote.clone()).or_default());
    }

    pub fn knows(&self, remote: &Remote) -> bool {
        self.machines().contains_key(remote)
    }

    pub fn set_projects(&self, remote: &Remote, projects: BTreeSet<PathBuf>) {
        if let Some(machine) = self.machines().get_mut(remote) {
            machine.projects = projects;
        }
    }

    /// Says whether anything is new. A server that is down keeps its port until another takes it.
    pub fn set_served(&self, remote: &Remote, served: Vec<(u16, PathBuf)>) -> bool {
        let mut machines = self.machines();
        let Some(machine) = machines.get_mut(remote) else { return false };
        let before = machine.served.clone();
        let named = served.into_iter().map(|(port, path)| (port, remote.project(Some(&path))));
        machine.served.extend(named);
        machine.served != before
    }

    /// The project that serves the page's port there. Else the only one with an agent, unless the
    /// page may as well be for an agent here.
    pub fn route(
        &self,
        url: &str,
        owner: Option<&PortOwner>,
        has_local_agents: impl FnOnce() -> bool,
    ) -> Option<(PathBuf, RouteReason)> {
        let (mut serving, mut working) = (Vec::new(), Vec::new());
        for (remote, machine) in self.machines().iter() {
            if let Some(port) = port_on(remote, url, owner) {
                serving.extend(machine.served.get(&port).cloned());
                working.extend(machine.projects.iter().cloned());
            }
        }
        let is_from_afar = local_port(url).is_none() || owner.is_some_and(PortOwner::is_tunnel);
        let found = match (&serving[..], &working[..]) {
            ([only], _) => Some((only.clone(), RouteReason::Port)),
            ([], [only]) => Some((only.clone(), RouteReason::Agent)),
            _ => None,
        };
        found.filter(|_| is_from_afar || !has_local_agents())
    }
}
