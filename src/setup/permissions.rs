//! Lets Claude Code call our tools without asking each time, if the person wants that. Codex needs
//! no such rule, since it goes by the tools' hints.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    agents::{self, Agent, Kind, SERVER},
    changes::FileChanges,
    edit::SettingsFile,
    state::InstallState,
};

pub const NAME: &str = "Claude Code permissions";
const KEYS: [&str; 2] = ["permissions", "allow"];

/// The file with the agent's rules, if it needs any.
pub fn path(agent: &Agent) -> Option<PathBuf> {
    (agent.kind == Kind::Claude).then(|| agent.directory.join("settings.json"))
}

fn prefix(agent: &Agent) -> String {
    if agent.uses_plugin() {
        format!("mcp__plugin_{SERVER}_{SERVER}")
    } else {
        format!("mcp__{SERVER}")
    }
}

/// Whether Claude Code is here, and has no rule that allows any of our tools.
pub fn are_missing() -> bool {
    agents::found().iter().any(|agent| {
        let rules = path(agent).and_then(|path| SettingsFile::open(&path).ok()?.list(&KEYS).ok());
        let is_ours = |rule: &str| rule.starts_with(&prefix(agent));
        rules.is_some_and(|rules| !rules.iter().filter_map(Value::as_str).any(is_ours))
    })
}

pub fn allow(
    agent: &Agent,
    tools: &[&str],
    state: &mut InstallState,
    changes: &mut FileChanges,
) -> Result<()> {
    let Some(path) = path(agent) else { return Ok(()) };
    let mut file = SettingsFile::open(&path)?;
    for rule in tools.iter().map(|tool| format!("{}__{tool}", prefix(agent))) {
        if state.add_to_list(&mut file, &KEYS, &json!(rule))? {
            state.rules.insert(rule);
        }
    }
    file.save(changes)
}

/// Removes the rules that [`allow`] added, and none that the person did.
pub fn remove(agent: &Agent, state: &InstallState, changes: &mut FileChanges) -> Result<()> {
    let Some(path) = path(agent).filter(|path| path.exists()) else { return Ok(()) };
    let mut file = SettingsFile::open(&path)?;
    for (index, rule) in file.list(&KEYS)?.iter().enumerate().rev() {
        if rule.as_str().is_some_and(|rule| state.rules.contains(rule)) {
            file.remove_item(&KEYS, index)?;
        }
    }
    state.save_without_added_keys(file, changes)
}
