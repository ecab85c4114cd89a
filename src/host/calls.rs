//! Answers to the extension's calls.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use serde::de::DeserializeOwned;
use tokio::{runtime::Handle, task::spawn_blocking};

use super::Host;
use crate::{
    exchange,
    model::*,
    project::{Project, Remote, Scope, origin_of},
    protocol::*,
    relay,
    settings::Settings,
    setup, source,
    store::{Depth, Destination},
};

/// Whether a call must keep its place among the others. The rest may be slow, and must not hold
/// up a submission.
pub fn is_ordered(call: &HostCall) -> bool {
    use HostCall::*;
    match call {
        Errand { errand } => errand.is_ordered(),
        _ => {
            matches!(call, Submit { .. } | Act { .. } | Site { .. } | Routing { .. } | Route { .. })
        }
    }
}

impl Host {
    pub(super) async fn answer(self: &Arc<Self>, call: HostCall) -> Outcome {
        let host = self.clone();
        let answer = spawn_blocking(move || host.answer_blocking(call)).await;
        answer.unwrap_or_else(|panic| Outcome::Error(anyhow::Error::from(panic).into()))
    }

    fn answer_blocking(&self, call: HostCall) -> Outcome {
        match call {
            HostCall::Submit { submission } => Outcome::of(self.submit(submission)),
            HostCall::Act { id, note, action } => Outcome::of(self.store.act(&id, &note, &action)),
            HostCall::Site { url } => {
                self.look_again_at(&url);
                Outcome::of(self.site(&url))
            }
            HostCall::Routing { url } => {
                self.look_again_at(&url);
                Outcome::of(self.route(&url))
            }
            HostCall::Route { url, project, agent } => {
                Outcome::of(self.choose(&url, project, agent).and_then(|()| self.site(&url)))
            }
            HostCall::Picture { id } => Outcome::of(self.store.pictures().pack(&id)),
            HostCall::Locate { url, probe } => {
                let trail = source::trace(probe);
                Outcome::of(self.learn(&url, &trail).map(|()| trail))
            }
            HostCall::Place { url, element } => Outcome::of(self.place(&url, element)),
            HostCall::OpenInEditor { url, source } => {
                Outcome::of(self.open_in_editor(&url, &source))
            }
            HostCall::Prove { note, inspection } => Outcome::of(self.prove(&note, inspection)),
            HostCall::Errand { errand } => self.run_errand(errand),
            HostCall::Diagnose => {
                let checks = Handle::current().block_on(setup::diagnose(&self.home));
                Outcome::of(Ok([checks, self.remotes.checks()].concat()))
            }
            HostCall::Render { format, drafts, notes } => {
                Outcome::of(self.render(format, drafts, &notes))
            }
        }
    }

    fn submit(&self, submission: Submission) -> Result<()> {
        let marks = submission.notes.iter().flat_map(|note| &note.marks);
        if let Some(trail) = marks.filter_map(|mark| mark.element.as_ref()?.trail.as_ref()).next() {
            self.learn(&submission.url, trail)?;
        }
        let project = self.router.project(&submission.url)?;
        let agent = self.chosen_agent(&submission.url).filter(|one| sees(one, project.as_deref()));
        let agent = agent.map(|AgentInfo { id, name, .. }| Holder { id, name });
        let destination = Destination { project, agent };
        self.store.submit(submission, &destination)?;
        self.remotes.hurry(destination.project.as_deref());
        Ok(())
    }

    fn learn(&self, url: &str, trail: &SourceTrail) -> Result<()> {
        if self.router.learn(url, trail)? {
            self.tell_of_new_routes();
        }
        Ok(())
    }

    fn chosen_agent(&self, url: &str) -> Option<AgentInfo> {
        let chosen = self.router.agent(url)?;
        let running = self.agents().into_iter().find(|agent| agent.id == chosen.id);
        // A command runs only while it waits, and is still the chosen one while it works.
        running.or(Some(chosen).filter(|chosen| chosen.id.is_command()))
    }

    /// Who serves a page, here or on another machine, may have changed.
    fn look_again_at(&self, url: &str) {
        self.router.refresh(url);
        self.remotes.nudge.send_replace(());
    }

    fn site(&self, url: &str) -> Result<Site> {
        let route = self.route(url)?;
        let (notes, numbers) = self.store.site(&origin_of(url), route.project.as_deref())?;
        Ok(Site { notes, numbers, route })
    }

    fn route(&self, url: &str) -> Result<Route> {
        let (project, reason) = self.router.route(url)?;
        let agents = self.agents();
        let mut choices: BTreeSet<_> = self.store.projects()?.into_iter().collect();
        choices.retain(|project| Remote::of(Some(project)).is_some() || project.is_dir());
        choices
            .extend(agents.iter().filter_map(|agent| agent.project.clone()).chain(project.clone()));
        let seeing = agents.into_iter().filter(|agent| sees(agent, project.as_deref()));
        Ok(Route {
            agent: self.chosen_agent(url).map(|agent| agent.id),
            agents: seeing.map(|agent| agent.id).collect(),
            choices: choices.into_iter().collect(),
            project,
            reason,
        })
    }

    fn choose(&self, url: &str, project: Option<PathBuf>, agent: Option<AgentId>) -> Result<()> {
        let before = self.router.project(url)?;
        let project = match project {
            Some(name)
                if Remote::of(Some(&name)).is_some_and(|own| self.router.atlas.knows(&own)) =>
            {
                Some(name)
            }
            Some(directory) => Project::of(&directory)?.map(|project| project.root().to_owned()),
            None => None,
        };
        let agent = self.agents().into_iter().find(|one| Some(&one.id) == agent.as_ref());
        self.router.choose(url, project.as_deref(), agent.clone())?;
        // An agent must be able to read the notes that are sent to it.
        if let Some(chosen) = &agent
            && !sees(chosen, self.router.project(url)?.as_deref())
        {
            self.router.choose(url, chosen.project.as_deref(), agent.clone())?;
        }
        self.store.reroute(&origin_of(url), before.as_deref(), self.router.project(url)?.as_deref())
    }

    /// Where a page's code is: its project, or else the only one that an agent works in.
    fn code_of(&self, url: &str) -> Result<Option<PathBuf>> {
        let mut worked_in: BTreeSet<_> =
            self.agents().into_iter().filter_map(|one| one.project).collect();
        worked_in.retain(|project| Remote::of(Some(project)).is_none());
        let only = worked_in.pop_first().filter(|_| worked_in.is_empty());
        Ok(self.router.project(url)?.or(only))
    }

    fn place(&self, url: &str, element: Box<MarkedElement>) -> Result<Location> {
        let Some(project) = self.code_of(url)? else { return Ok(Location::default()) };
        match Remote::split(&project) {
            Some((remote, Some(path))) => {
                let errand = Errand::Place { project: path.into(), element };
                self.forward(&remote, HostCall::Errand { errand })
            }
            _ => Ok(source::locate(&project, &[&element]).pop().unwrap_or_default()),
        }
    }

    fn open_in_editor(&self, url: &str, source: &Source) -> Result<()> {
        let project = self.code_of(url)?.ok_or_else(|| {
            FailureCode::NotFound.because("This page has no project. Choose one in the toolbar.")
        })?;
        if let Some(remote) = Remote::of(Some(&project)) {
            let message = format!("This file is behind `{remote}`. Open it in your editor there.");
            return Err(FailureCode::NotFound.because(message).into());
        }
        source::open_in_editor(&project, source, Settings::load(&self.home)?.editor.as_deref())
    }

    fn render(
        &self,
        format: TextFormat,
        drafts: Vec<Submission>,
        notes: &[NoteId],
    ) -> Result<String> {
        let placed = |page: Submission| self.code_of(&page.url).map(|project| (page, project));
        let drafts = drafts.into_iter().map(placed).collect::<Result<_>>()?;
        exchange::render(&self.store, format, drafts, notes)
    }

    fn prove(&self, id: &NoteId, inspection: Inspection) -> Result<()> {
        let note = self.store.entry(id, Depth::Whole)?.note;
        if let Some(remote) = Remote::of(note.project.as_deref()) {
            return self.forward(&remote, HostCall::Prove { note: id.clone(), inspection });
        }
        self.store.prove(&note, inspection)?;
        relay::ring(&self.home);
        Ok(())
    }

    /// Has a call answered on the machine of its project.
    fn forward<T: DeserializeOwned>(&self, remote: &Remote, call: HostCall) -> Result<T> {
        Handle::current().block_on(self.remotes.forward(remote, call))
    }
}

fn sees(agent: &AgentInfo, project: Option<&Path>) -> bool {
    let own = agent.project.as_deref();
    match (own.and_then(Remote::split), project.and_then(Remote::split)) {
        (None, None) => {
            own.is_none_or(|own| Scope::of(own).is_ok_and(|scope| scope.covers(project)))
        }
        (Some((machine, own)), Some((other, path))) => {
            machine == other && own.zip(path).is_none_or(|(own, path)| path.starts_with(own))
        }
        _ => false,
    }
}
