//! What an agent can do. The MCP server and the command line are two thin faces of [`Agent`].

mod annotation;
mod annotations;
mod browser;
mod events;
mod feedback;
mod lifecycle;
mod locate;
mod page;
mod presenter;
mod read;
#[cfg(test)]
mod samples;
mod watch;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use anyhow::Result;

pub use self::{
    annotation::*,
    annotations::Annotations,
    browser::{CaptureQuery, Captured, Done, Verification},
    events::Events,
    feedback::{Feedback, Illustration},
    lifecycle::{Cleared, Deleted, NoteState, States},
    read::{Overview, ReadQuery, SessionFeedback, Sessions},
    watch::{Receipt, WatchQuery},
};
pub(crate) use self::{locate::locate_all, presenter::Presenter};
pub use crate::store::AgentAction;
use crate::{
    home::Home,
    model::*,
    project::Scope,
    protocol::{AgentInfo, FailureCode},
    relay::{self, Hub},
    store::Store,
};

/// Who an agent is.
#[derive(Debug, Clone, Default)]
pub struct AgentOptions {
    /// The name that the person sees in the pin.
    pub name: Option<String>,
    /// A directory in its project. By default, the working directory.
    pub project: Option<PathBuf>,
}

/// One agent's view of the feedback. Its methods need a Tokio runtime.
pub struct Agent {
    home: Home,
    store: Store,
    id: AgentId,
    /// A server's own id. Commands share theirs, and several may run at once.
    socket: AgentId,
    hub: OnceLock<Hub>,
    memory: Mutex<Memory>,
}

/// What ends with the process.
#[derive(Default)]
struct Memory {
    name: String,
    /// For a call that names no project.
    scope: Scope,
    /// That of the latest read or watch, which the toolbar and browser requests follow.
    latest_scope: Scope,
    watches: usize,
    /// The revision of each open note that it has been shown.
    shown: HashMap<NoteId, u32>,
    capture: Option<Captured>,
    next_page: Option<page::NextPage>,
}

impl Agent {
    /// An agent that lasts as long as this value: browsers show it as connected, and its holds
    /// end with it.
    pub fn server(home: &Home, options: AgentOptions) -> Result<Self> {
        let mut agent = Self::command(home, options)?;
        agent.id = agent.socket.clone();
        // The call that needs the socket reports this to the agent.
        if let Err(error) = agent.hub() {
            tracing::warn!("{error:#}");
        }
        Ok(agent)
    }

    /// An agent that is the same from one run to the next, given the same name and project.
    /// Its holds end by time alone.
    pub fn command(home: &Home, options: AgentOptions) -> Result<Self> {
        let scope = match options.project {
            Some(directory) => Scope::of(&directory)?,
            None => Scope::of(Path::new(".")).unwrap_or_default(),
        };
        let name = display_name(options.name.as_deref().unwrap_or("Agent"));
        let root = scope.root().unwrap_or(Path::new(""));
        let id = AgentId::of_commands(&format!("{name}\n{}", root.display()));
        let memory = Memory { name, latest_scope: scope.clone(), scope, ..Memory::default() };
        Ok(Self {
            home: home.clone(),
            store: Store::new(home),
            id,
            socket: AgentId::random(),
            hub: OnceLock::new(),
            memory: Mutex::new(memory),
        })
    }

    /// Makes a command the same agent as a running server, so that either gets its answers.
    pub fn joining(self, server: AgentId) -> Result<Self> {
        if !relay::is_running(&self.home, &server) {
            let message =
                format!("No server {server} is running. Leave out --as, or use the MCP tools.");
            return Err(FailureCode::NotFound.because(message).into());
        }
        Ok(Self { id: server, ..self })
    }

    pub fn id(&self) -> &AgentId {
        &self.id
    }

    /// Changes the name that the person sees.
    pub fn rename(&self, name: &str) {
        self.update(|memory| memory.name = display_name(name));
    }

    /// Changes the project for calls that name none.
    pub fn move_to(&self, directory: &Path) -> Result<()> {
        let scope = Scope::of(directory)?;
        self.update(|memory| (memory.latest_scope, memory.scope) = (scope.clone(), scope));
        Ok(())
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the memory, and tells the browsers what they show of it.
    fn update(&self, change: impl FnOnce(&mut Memory)) {
        let mut memory = self.memory();
        change(&mut memory);
        // A command that only passes by is no agent to send notes to.
        if let Some(hub) = self.hub.get().filter(|_| self.id == self.socket || memory.watches > 0) {
            hub.present(AgentInfo {
                id: self.id.clone(),
                name: memory.name.clone(),
                project: memory.latest_scope.root().map(Path::to_owned),
                watching: memory.watches > 0,
            });
        }
    }

    fn holder(&self) -> Holder {
        Holder { id: self.id.clone(), name: self.memory().name.clone() }
    }

    /// The scope for a call with this `project` argument.
    fn enter(&self, project: Option<&Path>) -> Result<Scope> {
        let scope = project.map_or_else(|| Ok(self.memory().scope.clone()), Scope::of)?;
        self.update(|memory| memory.latest_scope = scope.clone());
        Ok(scope)
    }

    fn hub(&self) -> Result<&Hub> {
        if self.hub.get().is_none() {
            _ = self.hub.set(Hub::open(&self.home, &self.socket)?);
            self.update(|_| ());
        }
        let hub = self.hub.get().expect("set above");
        hub.stay_announced().map(|()| hub)
    }

    /// Frees what dead or idle agents hold. No host may be running to do it.
    fn release_lapsed(&self) -> Result<()> {
        let is_running = |id: &AgentId| *id == self.socket || relay::is_running(&self.home, id);
        if self.store.release_lapsed(is_running)? {
            relay::ring(&self.home);
        }
        Ok(())
    }
}

pub(crate) fn display_name(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_control()).take(60).collect()
}
