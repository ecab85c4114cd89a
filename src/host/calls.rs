//! Answers to the extension's calls.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use tokio::{runtime::Handle, task::spawn_blocking};

use super::Host;
use crate::{
    exchange,
    model::*,
    project::{Project, Scope, origin_of},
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
    matches!(call, Submit { .. } | Act { .. } | Site { .. } | Route { .. })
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
                self.router.refresh(&url);
                Outcome::of(self.site(&url))
            }
            HostCall::Route { url, project, agent } => {
                Outcome::of(self.choose(&url, project, agent).and_then(|()| self.site(&url)))
            }
            HostCall::Picture { id } => Outcome::of(self.store.pictures().pack(&id)),
            HostCall::Locate { url, probe } => {
                let trail = source::trace(probe);
                Outcome::of(self.router.learn(&url, &trail).map(|()| trail))
            }
            HostCall::Place { url, element } => Outcome::of(self.place(&url, &element)),
            HostCall::OpenInEditor { url, source } => {
                Outcome::of(self.open_in_editor(&url, &source))
            }
            HostCall::Prove { note, inspection } => Outcome::of(self.prove(&note, inspection)),
            HostCall::Diagnose => {
                Outcome::of(Ok(Handle::current().block_on(setup::diagnose(&self.home))))
            }
            HostCall::Render { format, drafts, notes } => {
                Outcome::of(self.render(format, drafts, &notes))
            }
        }
    }

    fn submit(&self, submission: Submission) -> Result<()> {
        let marks = submission.notes.iter().flat_map(|note| &note.marks);
        if let Some(trail) = marks.filter_map(|mark| mark.element.as_ref()?.trail.as_ref()).next() {
            self.router.learn(&submission.url, trail)?;
        }
        let agent = self.chosen_agent(&submission.url);
        let destination = Destination {
            project: self.router.project(&submission.url)?,
            agent: agent.map(|AgentInfo { id, name, .. }| Holder { id, name }),
        };
        self.store.submit(submission, &destination)
    }

    fn chosen_agent(&self, url: &str) -> Option<AgentInfo> {
        let chosen = self.router.agent(url)?;
        self.agents().into_iter().find(|agent| agent.id == chosen)
    }

    fn site(&self, url: &str) -> Result<Site> {
        let (project, reason) = self.router.route(url)?;
        let (notes, numbers) = self.store.site(&origin_of(url), project.as_deref())?;
        let agents = self.agents();
        let mut choices: BTreeSet<_> = self.store.projects()?.into_iter().collect();
        choices.retain(|project| project.is_dir());
        choices
            .extend(agents.iter().filter_map(|agent| agent.project.clone()).chain(project.clone()));
        let seeing = agents.into_iter().filter(|agent| sees(agent, project.as_deref()));
        let route = Route {
            agent: self.chosen_agent(url).map(|agent| agent.id),
            agents: seeing.map(|agent| agent.id).collect(),
            choices: choices.into_iter().collect(),
            project,
            reason,
        };
        Ok(Site { notes, numbers, route })
    }

    fn choose(&self, url: &str, project: Option<PathBuf>, agent: Option<AgentId>) -> Result<()> {
        let before = self.router.project(url)?;
        let project = project.as_deref().map(Project::of).transpose()?.flatten();
        self.router.choose(url, project.as_ref().map(Project::root), agent.clone())?;
        // An agent must be able to read the notes that are sent to it.
        if let Some(chosen) = self.chosen_agent(url)
            && !sees(&chosen, self.router.project(url)?.as_deref())
        {
            self.router.choose(url, chosen.project.as_deref(), agent)?;
        }
        self.store.reroute(&origin_of(url), before.as_deref(), self.router.project(url)?.as_deref())
    }

    /// Where a page's code is: its project, or else the only one that an agent works in.
    fn code_of(&self, url: &str) -> Result<Option<PathBuf>> {
        let mut worked_in: BTreeSet<_> =
            self.agents().into_iter().filter_map(|one| one.project).collect();
        let only = worked_in.pop_first().filter(|_| worked_in.is_empty());
        Ok(self.router.project(url)?.or(only))
    }

    fn place(&self, url: &str, element: &MarkedElement) -> Result<Location> {
        let location = self.code_of(url)?.and_then(|root| source::locate(&root, &[element]).pop());
        Ok(location.unwrap_or_default())
    }

    fn open_in_editor(&self, url: &str, source: &Source) -> Result<()> {
        let project = self.code_of(url)?.ok_or_else(|| {
            FailureCode::NotFound.because("This page has no project. Choose one in the toolbar.")
        })?;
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

    fn prove(&self, note: &NoteId, inspection: Inspection) -> Result<()> {
        self.store.prove(&self.store.entry(note, Depth::Whole)?.note, inspection)?;
        relay::ring(&self.home);
        Ok(())
    }
}

fn sees(agent: &AgentInfo, project: Option<&Path>) -> bool {
    agent
        .project
        .as_deref()
        .is_none_or(|own| Scope::of(own).is_ok_and(|scope| scope.covers(project)))
}
