//! Waking an agent: what hooks and hosts say to its server, and what browsers are shown of it.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{wire::*, *};

/// The unlisted tool through which Codex's hooks reach the server of their own conversation.
pub const HOOK_TOOL: &str = "report_hook_event";
/// The `hook_event_name` with which `doctor` tests a hook. The hook prints it back.
pub const TEST_EVENT: &str = "Doctor";
/// How the hook says "wake the agent" to its shell command, which turns that into the 2 that Claude
/// Code wants. A program too old to have the hook exits with 2 itself, and would wake it for ever.
pub const WAKE_EXIT_CODE: u8 = 75;

#[apply(wire_word!)]
#[derive(Default)]
pub enum TurnState {
    #[default]
    Idle,
    Busy,
    NeedsApproval,
}

/// What an agent's hooks have told of it.
#[apply(wire_struct!)]
pub struct Activity {
    /// Names the client's session, which outlasts a restart of its server.
    #[cfg_attr(test, ts(skip))]
    pub session: String,
    pub state: TurnState,
    /// Whether feedback starts a turn while it is idle. If not, it is told only as a turn ends.
    pub can_wake: bool,
    /// When the person opened it or last sent it a prompt.
    pub used_at: Millis,
    /// The file that it last edited in this turn.
    pub editing: Option<PageLine>,
    /// The notes that it will be told of when its turn ends.
    pub queued: Vec<NoteId>,
    /// The notes for which this turn was started.
    pub woken_for: Vec<NoteId>,
}

/// The clients whose hooks run a command.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum HookClient {
    Claude,
    Cursor,
    Gemini,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum HookEvent {
    /// A conversation was opened, resumed or cleared.
    Opened,
    Compacted,
    /// The waiting hook has found a restarted server.
    Reconnected {
        used_at: Millis,
    },
    TurnStarted,
    Editing(PathBuf),
    ApprovalAsked,
    ToolFinished,
    TurnEnded,
    /// The turn was stopped, or it failed.
    Interrupted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HookReport {
    pub client: HookClient,
    /// The client's process, which is also the parent of its server.
    pub process: u32,
    pub directory: Option<PathBuf>,
    pub event: HookEvent,
    /// Whether the hook stays connected until there is feedback.
    pub waits: bool,
}

/// The only message on a connection to a server's socket.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum WakeRequest {
    /// From a host: the session that the toolbar named for each of these notes, which nobody holds.
    Notes(BTreeMap<NoteId, String>),
    /// Sent to every server. Those of other sessions close the connection.
    Hook(HookReport),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum WakeReply {
    Accepted,
    /// What the hook is to tell the agent.
    Wake(String),
    /// A newer hook waits instead.
    Replaced,
}
