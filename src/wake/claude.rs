//! What is particular to Claude Code.

use std::{env, fs};

use serde_json::Value;

use super::process::ClientProcess;
use crate::{protocol::TurnState, setup};

/// Whether this hook belongs to a session in a terminal. `claude -p` waits for a hook that should
/// run in the background, and so do other clients that read Claude Code's settings.
pub fn is_interactive(client: &ClientProcess) -> bool {
    let is = |name, value: &str| env::var(name).ok().map(|own| own == value);
    is("CLAUDE_CODE_ENTRYPOINT", "cli") == Some(true)
        && is("CLAUDE_CODE_SESSION_ATTENDED", "0") != Some(true)
        && is("CLAUDE_PID", &client.id.to_string()) != Some(false)
}

/// The state in Claude Code's own record of the session. No hook runs when the person presses Escape
/// or answers a request for approval, so only this tells. The file is not documented.
pub fn recorded_state(client: &ClientProcess) -> Option<TurnState> {
    let path = setup::claude_directory()?.join(format!("sessions/{}.json", client.id));
    let record: Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    match record["status"].as_str()? {
        "waiting" if record["waitingFor"] == "permission prompt" => Some(TurnState::NeedsApproval),
        "waiting" | "busy" => Some(TurnState::Busy),
        "idle" | "shell" => Some(TurnState::Idle),
        _ => None,
    }
}
