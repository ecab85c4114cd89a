//! What `install` remembers, so that `doctor` can check it and `uninstall` can undo it.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::changes::FileChanges;
use crate::home::Home;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InstallState {
    /// Custom browser profiles.
    pub profiles: BTreeSet<PathBuf>,
    /// Files and directories that were not there before.
    pub created: BTreeSet<PathBuf>,
    /// Agents' settings files that had no table of servers before.
    pub tables_added: BTreeSet<PathBuf>,
    /// A fingerprint of each skill that was ever written. Any other text is the person's edit.
    pub skills: BTreeSet<String>,
}

impl InstallState {
    pub fn path(home: &Home) -> PathBuf {
        home.data().join("install.json")
    }
}

/// Reads one of our own JSON files. A missing one is empty.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        read => read
            .map_err(anyhow::Error::from)
            .and_then(|json| Ok(serde_json::from_slice(&json)?))
            .with_context(|| format!("Cannot read {}. Correct or delete it", path.display())),
    }
}

pub fn save(path: &Path, value: &impl Serialize, changes: &mut FileChanges) -> Result<()> {
    changes.write(path, serde_json::to_string_pretty(value)? + "\n")
}
