//! Projects on other machines. Their names, such as `via ssh devbox:/srv/shop`, are relative
//! paths, and every local project's is absolute.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::model::{AgentId, PagePassage};

const PREFIX: &str = "via ";

/// A machine, known by the command that leads to it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Remote(String);

impl Remote {
    pub fn behind(command: &[String]) -> Self {
        Self(command.join(" ").replace(':', "%3A"))
    }

    /// The machine of a remote project, and the project's path there if it has one.
    pub fn split(project: &Path) -> Option<(Self, Option<&Path>)> {
        let (name, path) = project.to_str()?.strip_prefix(PREFIX)?.split_once(':')?;
        Some((Self(name.into()), (!path.is_empty()).then(|| Path::new(path))))
    }

    /// The machine of `project`, unless it is this one.
    pub fn of(project: Option<&Path>) -> Option<Self> {
        Some(Self::split(project?)?.0)
    }

    /// What `project` is called on its own machine.
    pub fn path_of(project: &Path) -> Option<&Path> {
        Self::split(project).map_or(Some(project), |(_, path)| path)
    }

    /// Our name for the project at `path` there.
    pub fn project(&self, path: Option<&Path>) -> PathBuf {
        let path = PagePassage::from(&*path.map(Path::to_string_lossy).unwrap_or_default());
        format!("{PREFIX}{self}:{path}").into()
    }

    pub fn has(&self, project: Option<&Path>) -> bool {
        Self::of(project).as_ref() == Some(self)
    }

    /// Whether the command names this host, as `ssh me@devbox` does.
    pub fn is_called(&self, host: &str) -> bool {
        self.0.split([' ', '@']).skip(1).any(|word| word.eq_ignore_ascii_case(host))
    }

    /// Our id for an agent there, which no other machine's agent can have.
    pub fn agent(&self, theirs: &AgentId) -> Option<AgentId> {
        format!("{}-{theirs}", AgentId::named(&self.0)).parse().ok()
    }

    /// The reverse of [`Self::agent`].
    pub fn agent_there(&self, ours: &AgentId) -> Option<AgentId> {
        ours.as_str().strip_prefix(&format!("{}-", AgentId::named(&self.0)))?.parse().ok()
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
