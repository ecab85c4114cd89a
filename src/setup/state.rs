//! What `install` remembers, so that `doctor` can check it and `uninstall` can undo it.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{changes::FileChanges, edit::SettingsFile};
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
    /// The keys that were added to agents' settings files for hooks and permissions.
    pub keys_added: BTreeSet<(PathBuf, Vec<String>)>,
    /// The permissions that were added.
    pub rules: BTreeSet<String>,
    /// Whether the person has asked for no hooks.
    pub no_hooks: bool,
    /// A fingerprint of each skill that was ever written. Any other text is the person's edit.
    pub skills: BTreeSet<String>,
}

impl InstallState {
    pub fn path(home: &Home) -> PathBuf {
        home.data().join("install.json")
    }

    /// Sets a key that is not there, and remembers it and the objects that are made for it.
    pub fn add_key(&mut self, file: &mut SettingsFile, keys: &[&str], value: &Value) -> Result<()> {
        for keys in (1..=keys.len()).map(|length| &keys[..length]) {
            if file.get(keys)?.is_null() {
                let keys = keys.iter().map(|key| key.to_string()).collect();
                self.keys_added.insert((file.path().to_owned(), keys));
            }
        }
        file.set(keys, value)
    }

    /// Adds `item` to a list, unless it is there. Says whether it did.
    pub fn add_to_list(
        &mut self,
        file: &mut SettingsFile,
        keys: &[&str],
        item: &Value,
    ) -> Result<bool> {
        if file.get(keys)?.is_null() {
            return self.add_key(file, keys, &json!([item])).map(|()| true);
        }
        if file.list(keys)?.contains(item) {
            return Ok(false);
        }
        file.push(keys, item).map(|()| true)
    }

    /// Saves `file` without the keys that we added and that hold nothing now. If we made the file
    /// and it is blank then, it is removed.
    pub fn save_without_added_keys(
        &self,
        mut file: SettingsFile,
        changes: &mut FileChanges,
    ) -> Result<()> {
        let path = file.path().to_owned();
        let added = self.keys_added.iter().filter(|(own, _)| *own == path);
        let mut added: Vec<Vec<_>> =
            added.map(|(_, keys)| keys.iter().map(String::as_str).collect()).collect();
        // Inner keys go first, and a file's `version` only if nothing else is left.
        added.sort_by_key(|keys| (std::cmp::Reverse(keys.len()), *keys == ["version"]));
        for keys in added {
            let value = file.get(&keys)?;
            if value == json!([]) || value == json!({}) || file.get(&[])? == json!({ keys[0]: 1 }) {
                file.set(&keys, &Value::Null)?;
            }
        }
        if file.is_blank() && self.created.contains(&path) {
            return changes.remove(&path);
        }
        file.save(changes)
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
