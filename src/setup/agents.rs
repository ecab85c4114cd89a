//! The coding agents that we know, and our entry in their settings.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use directories::BaseDirs;
use serde_json::{Value, json};

use super::{
    changes::{self, FileChanges},
    edit::SettingsFile,
    files, process, skills,
    state::InstallState,
};
use crate::home::{HOME_VARIABLE, Home};

pub(super) const SERVER: &str = env!("CARGO_PKG_NAME");
/// Codex passes a server only the variables that it is told to, and a window needs these.
const DESKTOP_VARIABLES: [&str; 5] =
    ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];
const CODEX_HOME: &str = "CODEX_HOME";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Claude,
    Codex,
    Gemini,
    Grok,
    Cursor,
    VsCode,
    Windsurf,
}

/// One agent on this machine.
#[derive(Debug)]
pub struct Agent {
    pub name: &'static str,
    pub settings: PathBuf,
    pub(super) kind: Kind,
    /// The one with its other settings.
    pub(super) directory: PathBuf,
    program: Option<PathBuf>,
    skills: PathBuf,
}

fn moved(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|to| !to.is_empty()).map(PathBuf::from)
}

pub fn claude_directory() -> Option<PathBuf> {
    moved("CLAUDE_CONFIG_DIR").or_else(|| Some(BaseDirs::new()?.home_dir().join(".claude")))
}

pub fn codex_directory() -> Option<PathBuf> {
    moved(CODEX_HOME).or_else(|| Some(BaseDirs::new()?.home_dir().join(".codex")))
}

/// The agents whose program or directory exists.
pub fn found() -> Vec<Agent> {
    let (Some(base), Some(claude), Some(codex)) =
        (BaseDirs::new(), claude_directory(), codex_directory())
    else {
        return Vec::new();
    };
    let user = |path: &str| base.home_dir().join(path);
    let claude_settings = moved("CLAUDE_CONFIG_DIR").unwrap_or(user("")).join(".claude.json");
    let gemini = moved("GEMINI_CLI_HOME").map_or(user(".gemini"), |home| home.join(".gemini"));
    let grok = moved("GROK_HOME").unwrap_or(user(".grok"));
    let editor = |name| base.config_dir().join(name).join("User");
    let known = [
        ("Claude Code", Kind::Claude, Some("claude"), claude, ".claude.json"),
        ("Codex", Kind::Codex, Some("codex"), codex, "config.toml"),
        ("Gemini CLI", Kind::Gemini, Some("gemini"), gemini, "settings.json"),
        ("Grok Build", Kind::Grok, Some("grok"), grok, "config.toml"),
        ("Cursor", Kind::Cursor, Some("cursor"), user(".cursor"), "mcp.json"),
        ("VS Code", Kind::VsCode, None, editor("Code"), "mcp.json"),
        ("VS Code Insiders", Kind::VsCode, None, editor("Code - Insiders"), "mcp.json"),
        ("VS Code Server", Kind::VsCode, None, user(".vscode-server/data/User"), "mcp.json"),
        ("Windsurf", Kind::Windsurf, None, user(".codeium/windsurf"), "mcp_config.json"),
    ];
    let find = |(name, kind, program, directory, file): (_, _, Option<&str>, PathBuf, _)| {
        let program = program.and_then(|program| which::which(program).ok());
        let settings =
            if kind == Kind::Claude { claude_settings.clone() } else { directory.join(file) };
        let skills = if kind == Kind::VsCode { user(".copilot") } else { directory.clone() };
        let is_installed = program.is_some() || directory.exists() || settings.exists();
        let skills = skills.join("skills");
        is_installed.then_some(Agent { name, settings, kind, directory, program, skills })
    };
    known.into_iter().filter_map(find).collect()
}

impl Agent {
    /// Registers the server and writes the skills.
    pub async fn register(
        &self,
        home: &Home,
        state: &mut InstallState,
        changes: &mut FileChanges,
    ) -> Result<()> {
        let before = SettingsFile::open(&self.settings)?;
        if self.uses_plugin() {
            return Ok(());
        }
        // The agent's own command would replace such a link.
        changes::ensure_no_dangling_link(&self.settings)?;
        if before.get(&[self.table()])?.is_null() {
            state.tables_added.insert(self.settings.clone());
        }
        if self.entry(&before)?.is_null()
            && let Some(arguments) = self.add_command(home)?
        {
            self.run(&arguments, changes).await;
        }
        // Adds what the agent's command left out, or the whole entry if it did not run.
        let mut file = SettingsFile::open(&self.settings)?;
        self.complete(&mut file, home)?;
        file.save(changes)?;
        skills::write(&self.skills, state, changes)
    }

    /// Removes the skills and the entry, unless they are another installation's.
    pub async fn unregister(
        &self,
        home: &Home,
        state: &InstallState,
        changes: &mut FileChanges,
    ) -> Result<()> {
        let entry = self.entry(&SettingsFile::open(&self.settings)?)?;
        if self.has_other_installation(home) {
            return Ok(());
        }
        skills::remove(&self.skills, state, changes)?;
        if entry.is_null() {
            return Ok(());
        }
        if self.kind == Kind::Claude {
            self.run(&["mcp", "remove", "--scope", "user", SERVER].map(String::from), changes)
                .await;
        }
        let mut file = SettingsFile::open(&self.settings)?;
        file.set(&[self.table(), SERVER], &Value::Null)?;
        if state.tables_added.contains(&self.settings) && file.get(&[self.table()])? == json!({}) {
            file.set(&[self.table()], &Value::Null)?;
        }
        if file.is_blank() && state.created.contains(&self.settings) {
            return changes.remove(&self.settings);
        }
        file.save(changes)
    }

    pub fn has_other_installation(&self, home: &Home) -> bool {
        let entry = self.saved_entry();
        let command = entry["command"].as_str().map(Path::new);
        command.is_some_and(|command| command != files::program(home) && command.exists())
    }

    /// Fails with the reason if this agent would not start this installation's server.
    pub fn check(&self, home: &Home) -> Result<()> {
        let entry = self.entry(&SettingsFile::open(&self.settings)?)?;
        if self.uses_plugin() {
            return Ok(());
        }
        let file = self.settings.display();
        ensure!(!entry.is_null(), "{file} does not name the server");
        let command = entry["command"].as_str().unwrap_or_default();
        ensure!(files::program(home) == Path::new(command), "{file} starts {command:?} instead");
        ensure!(entry["args"][0] == "server", "{file} does not pass the argument `server`");
        let variable = entry["env"][HOME_VARIABLE].as_str().map(Path::new);
        ensure!(variable == home.variable(), "{file} gives another {HOME_VARIABLE}");
        Ok(())
    }

    /// Whether the person has switched the server off in the agent's settings.
    pub fn is_switched_off(&self) -> bool {
        let entry = self.saved_entry();
        entry["enabled"] == false || entry["disabled"] == true
    }

    /// Whether the server and the hooks come from our Claude Code plugin.
    pub fn uses_plugin(&self) -> bool {
        self.has_plugin() && self.saved_entry().is_null()
    }

    /// Null also if the file cannot be read.
    fn saved_entry(&self) -> Value {
        SettingsFile::open(&self.settings).and_then(|file| self.entry(&file)).unwrap_or_default()
    }

    /// Whether our Claude Code plugin is on, which brings the server and the skills itself.
    fn has_plugin(&self) -> bool {
        let settings = SettingsFile::open(&self.directory.join("settings.json"));
        let plugins = settings.and_then(|file| file.get(&["enabledPlugins"])).unwrap_or_default();
        let mut plugins = plugins.as_object().into_iter().flatten();
        self.kind == Kind::Claude
            && plugins.any(|(name, is_on)| name.split('@').next() == Some(SERVER) && is_on == true)
    }

    fn table(&self) -> &'static str {
        match self.kind {
            Kind::Codex | Kind::Grok => "mcp_servers",
            Kind::VsCode => "servers",
            Kind::Claude | Kind::Gemini | Kind::Cursor | Kind::Windsurf => "mcpServers",
        }
    }

    fn entry(&self, file: &SettingsFile) -> Result<Value> {
        file.get(&[self.table(), SERVER])
    }

    /// Sets what we need in the entry, and keeps what the person has added to it.
    fn complete(&self, file: &mut SettingsFile, home: &Home) -> Result<()> {
        let present = self.entry(file)?;
        let mut wanted = json!({ "command": files::text(&files::program(home))? });
        if present["args"][0] != "server" {
            wanted["args"] = json!(["server"]);
        }
        match self.kind {
            Kind::Claude | Kind::VsCode => wanted["type"] = json!("stdio"),
            Kind::Codex => {
                let desktop = if cfg!(target_os = "linux") { &DESKTOP_VARIABLES[..] } else { &[] };
                let own = present["env_vars"].as_array().cloned();
                let mut names =
                    own.unwrap_or_else(|| desktop.iter().map(|one| json!(one)).collect());
                // `codex queue` must find the same Codex. A list that holds tables stays as it is.
                if !names.contains(&json!(CODEX_HOME)) && names.iter().all(Value::is_string) {
                    names.push(json!(CODEX_HOME));
                }
                wanted["env_vars"] = names.into();
            }
            _ => {}
        }
        if present.is_object() {
            for (key, value) in wanted.as_object().into_iter().flatten() {
                file.set(&[self.table(), SERVER, key], value)?;
            }
        } else {
            file.set(&[self.table(), SERVER], &wanted)?;
        }
        let variable = json!(home.variable().map(files::text).transpose()?);
        file.set(&[self.table(), SERVER, "env", HOME_VARIABLE], &variable)
    }

    /// The agent's own way to add a server. These commands may reformat a file, so they are not
    /// run on one that the user edits. Claude Code's file holds its live state instead.
    fn add_command(&self, home: &Home) -> Result<Option<Vec<String>>> {
        let words: &[&str] = match self.kind {
            Kind::Claude => &["mcp", "add", "--scope", "user", SERVER, "--"],
            _ if self.settings.exists() => return Ok(None),
            Kind::Codex | Kind::Grok => &["mcp", "add", SERVER, "--"],
            Kind::Gemini => &["mcp", "add", "--scope", "user", SERVER],
            Kind::Cursor | Kind::VsCode | Kind::Windsurf => return Ok(None),
        };
        let program = files::program(home);
        let start = [files::text(&program)?, "server"];
        Ok(Some(words.iter().chain(&start).map(|word| word.to_string()).collect()))
    }

    /// Runs the agent's own command. The edit that follows makes up for one that fails.
    async fn run(&self, arguments: &[String], changes: &mut FileChanges) {
        if let Some(program) = &self.program
            && changes.should_apply()
        {
            changes.will_create(&self.settings);
            // Its stderr may quote the settings file, so that is not logged.
            if process::output(program, arguments).await.is_err() {
                tracing::debug!("The command of {} failed. Its file is edited instead.", self.name);
            }
        }
    }
}
