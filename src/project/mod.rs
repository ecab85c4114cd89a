//! Which project an agent works in, and which one a page comes from.

mod port;
mod remote;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::{
    port::{PortOwner, is_private, local_port},
    remote::Remote,
};
use crate::protocol::FailureCode;

/// The nearest git worktree root, else a plain directory.
#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    root: PathBuf,
    in_git: bool,
}

impl Project {
    /// The project that `directory` is in. Home and `/` are in none.
    pub fn of(directory: &Path) -> Result<Option<Self>> {
        let directory = dunce::canonicalize(directory).map_err(|error| {
            FailureCode::Invalid.because(format!(
                "The project {} cannot be used: {error}. Give the path of its directory.",
                directory.display()
            ))
        })?;
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        // A repository of dotfiles in home must not swallow every project beneath it.
        let is_place = |path: &&Path| path.parent().is_some() && Some(*path) != home.as_deref();
        let mut places = directory.ancestors().take_while(is_place).peekable();
        let Some(&nearest) = places.peek() else { return Ok(None) };
        let git = places.find(|place| place.join(".git").exists());
        Ok(Some(Self { root: git.unwrap_or(nearest).to_owned(), in_git: git.is_some() }))
    }

    /// The project of source files in `directory`. Outside git, that is their package.
    pub fn of_sources(directory: &Path) -> Option<Self> {
        let package = directory.ancestors().find(|place| place.join("package.json").exists());
        let own = Self::of(directory).ok().flatten().filter(|project| project.in_git);
        own.or_else(|| Self::of(package?).ok()?)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }
}

/// The projects whose notes an agent sees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scope(pub Option<Project>);

impl Scope {
    pub const EVERYTHING: Self = Self(None);

    /// The scope of an agent that works in `directory`.
    pub fn of(directory: &Path) -> Result<Self> {
        Project::of(directory).map(Self)
    }

    pub fn root(&self) -> Option<&Path> {
        self.0.as_ref().map(Project::root)
    }

    /// Whether a note of `project` is for this agent. One with no project is for every agent.
    pub fn covers(&self, project: Option<&Path>) -> bool {
        match (&self.0, project) {
            (Some(own), Some(other)) if own.in_git => other == own.root,
            (Some(own), Some(other)) => other.starts_with(&own.root),
            _ => true,
        }
    }
}

/// The origin of a page's address. All files share one, as do an extension's pages.
pub fn origin_of(url: &str) -> String {
    url::Url::parse(url).map_or_else(
        |_| String::new(),
        |url| {
            format!(
                "{}://{}",
                url.scheme(),
                &url[url::Position::BeforeHost..url::Position::AfterPort]
            )
        },
    )
}
