//! A page's project: the person's choice, else that of its source paths, else that of the local
//! process that serves its port, else what is known of other machines.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;

use super::remote::atlas::{self, Atlas};
use crate::{
    home::Home,
    model::SourceTrail,
    project::{PortOwner, Project, Remote, is_private, local_port, origin_of},
    protocol::{AgentInfo, RouteReason},
    relay, source,
    store::{Choice, Store},
};

pub struct Router {
    home: Home,
    pub atlas: Atlas,
    /// On a remote machine: the projects that the person's host has found, by origin.
    dictated: Mutex<HashMap<String, Option<PathBuf>>>,
    store: Store,
    origins: Mutex<HashMap<String, Origin>>,
}

#[derive(Default)]
struct Origin {
    owner: Option<PortOwner>,
    /// Whether nobody listened when we last looked.
    is_down: bool,
    /// Agents do not outlast the browser, so this choice is not stored.
    agent: Option<AgentInfo>,
}

impl Router {
    pub fn new(home: &Home, store: Store) -> Self {
        let (atlas, dictated, origins) = Default::default();
        Self { home: home.clone(), atlas, dictated, store, origins }
    }

    fn origins(&self) -> MutexGuard<'_, HashMap<String, Origin>> {
        self.origins.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn dictated(&self) -> MutexGuard<'_, HashMap<String, Option<PathBuf>>> {
        self.dictated.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn dictate(&self, origins: Vec<(String, Option<PathBuf>)>) {
        *self.dictated() = origins.into_iter().collect();
    }

    /// The page's port, if `remote` could be serving it.
    pub fn port_on(&self, remote: &Remote, url: &str) -> Option<u16> {
        atlas::port_on(remote, url, self.owner(url).as_ref())
    }

    /// Whether the extension has shown a page of `origin`.
    pub fn knows(&self, origin: &str) -> bool {
        self.origins().contains_key(origin)
    }

    /// Looks up who serves the page now. A server that is down keeps its port until another
    /// takes it.
    pub fn refresh(&self, url: &str) {
        let known = self.origins().get(&origin_of(url)).and_then(|origin| origin.owner.clone());
        let owner = local_port(url).and_then(|port| {
            known.clone().filter(|known| known.still_has(port)).or_else(|| PortOwner::find(port))
        });
        let mut origins = self.origins();
        let origin = origins.entry(origin_of(url)).or_default();
        origin.is_down = owner.is_none();
        if let Some(owner) = owner {
            if known.is_none_or(|known| known.identity() != owner.identity()) {
                origin.agent = None;
            }
            origin.owner = Some(owner);
        }
    }

    fn owner(&self, url: &str) -> Option<PortOwner> {
        let is_stale = |origin: &Origin| {
            !origin.is_down && origin.owner.as_ref().is_some_and(|owner| !owner.is_running())
        };
        if self.origins().get(&origin_of(url)).is_none_or(is_stale) {
            self.refresh(url);
        }
        self.origins().get(&origin_of(url))?.owner.clone()
    }

    /// What is remembered of the page, unless its port has changed hands since.
    fn remembered(&self, url: &str, owner: Option<&PortOwner>) -> Result<Option<Choice>> {
        let choice = self.store.choice(&origin_of(url))?;
        let holds =
            |choice: &Choice| owner.is_none_or(|now| choice.port_owner == Some(now.identity()));
        Ok(choice.filter(holds))
    }

    pub fn route(&self, url: &str) -> Result<(Option<PathBuf>, RouteReason)> {
        if let Some(project) = self.dictated().get(&origin_of(url)) {
            return Ok((project.clone(), RouteReason::Chosen));
        }
        let owner = self.owner(url);
        if let Some(Choice { project, by_person, .. }) = self.remembered(url, owner.as_ref())? {
            return Ok((
                Some(project),
                if by_person { RouteReason::Chosen } else { RouteReason::Source },
            ));
        }
        let file = url::Url::parse(url).ok().filter(|url| url.scheme() == "file");
        let file = file.and_then(|url| url.to_file_path().ok());
        let found = match file {
            Some(file) => {
                file.parent().and_then(Project::of_sources).zip(Some(RouteReason::Source))
            }
            None => {
                owner.as_ref().and_then(|owner| owner.project.clone()).zip(Some(RouteReason::Port))
            }
        };
        let has_agents = || !relay::live_servers(&self.home).is_empty();
        let found = found.map(|(project, why)| (project.root().into(), why));
        let found = found.or_else(|| self.atlas.route(url, owner.as_ref(), has_agents));
        Ok(found.map_or((None, RouteReason::Unknown), |(project, why)| (Some(project), why)))
    }

    pub fn project(&self, url: &str) -> Result<Option<PathBuf>> {
        Ok(self.route(url)?.0)
    }

    pub fn agent(&self, url: &str) -> Option<AgentInfo> {
        // The choice lapses here, if the port has changed hands.
        self.owner(url);
        self.origins().get(&origin_of(url))?.agent.clone()
    }

    /// Takes the page's project from an element's source paths, unless the person has chosen.
    /// Says whether that changed it.
    pub fn learn(&self, url: &str, trail: &SourceTrail) -> Result<bool> {
        // Any site can name a path, and must not choose who gets its notes.
        let home = is_private(url).then(|| source::home_of(trail)).flatten();
        let Some(project) = home.and_then(|home| Project::of_sources(&home)) else {
            return Ok(false);
        };
        let (known, reason) = self.route(url)?;
        if reason == RouteReason::Chosen || known.as_deref() == Some(project.root()) {
            return Ok(false);
        }
        self.remember(url, Some(project.root()), false).map(|()| true)
    }

    /// The person's choice. With no project, it is worked out again.
    pub fn choose(
        &self,
        url: &str,
        project: Option<&Path>,
        agent: Option<AgentInfo>,
    ) -> Result<()> {
        self.remember(url, project, true)?;
        self.origins().entry(origin_of(url)).or_default().agent = agent;
        Ok(())
    }

    fn remember(&self, url: &str, project: Option<&Path>, by_person: bool) -> Result<()> {
        let port_owner = self.owner(url).map(|owner| owner.identity());
        let choice =
            project.map(|project| Choice { project: project.into(), by_person, port_owner });
        self.store.choose(&origin_of(url), choice.as_ref())
    }
}
