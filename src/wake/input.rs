//! What clients give their hooks, read as one kind of event.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::protocol::HookEvent;

/// The fields that we use. Prompts and tool results are not among them.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HookInput {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    cwd: Option<PathBuf>,
    source: Option<String>,
    notification_type: Option<String>,
    tool_input: Value,
    // Cursor's.
    workspace_roots: Vec<String>,
    file_path: Option<PathBuf>,
    status: Option<String>,
}

impl HookInput {
    pub fn event(&self) -> Option<HookEvent> {
        use HookEvent::*;
        Some(match &*self.hook_event_name {
            "SessionStart" if self.source.as_deref() == Some("compact") => Compacted,
            "SessionStart" => Opened,
            "PostCompact" => Compacted,
            "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" => TurnStarted,
            "PreToolUse" | "BeforeTool" | "afterFileEdit" => Editing(self.edited_file()?),
            "PermissionRequest" => ApprovalAsked,
            "Notification" => match self.notification_type.as_deref()? {
                "ToolPermission" => ApprovalAsked,
                "idle_prompt" => TurnEnded,
                _ => return None,
            },
            "PostToolUse" | "AfterTool" => ToolFinished,
            "stop" if self.status.as_deref() != Some("completed") => Interrupted,
            "Stop" | "AfterAgent" | "stop" => TurnEnded,
            "Interrupt" | "StopFailure" => Interrupted,
            _ => return None,
        })
    }

    pub fn directory(&self) -> Option<PathBuf> {
        let root = self.workspace_roots.iter().find_map(|root| crate::project::root_path(root));
        root.or_else(|| self.cwd.clone())
    }

    fn edited_file(&self) -> Option<PathBuf> {
        let in_patch = || {
            self.tool_input["command"].as_str()?.lines().find_map(|line| {
                let starts = ["*** Update File: ", "*** Add File: ", "*** Delete File: "];
                starts.iter().find_map(|start| line.strip_prefix(start))
            })
        };
        let named = self.tool_input["file_path"].as_str().or_else(in_patch);
        named.map(PathBuf::from).or_else(|| self.file_path.clone())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{HookEvent::*, *};

    #[test]
    fn each_clients_words_are_read_as_the_same_events() {
        let patch = "*** Begin Patch\n*** Update File: a.css\n@@\n-a\n+b\n*** End Patch";
        let edit = || Some(Editing("a.css".into()));
        for (name, mut fields, event) in [
            ("PreToolUse", json!({ "tool_input": { "file_path": "a.css" } }), edit()),
            ("PreToolUse", json!({ "tool_input": { "command": patch } }), edit()),
            ("PreToolUse", json!({ "tool_input": { "command": "ls" } }), None),
            ("afterFileEdit", json!({ "file_path": "a.css" }), edit()),
            ("SessionStart", json!({ "source": "clear" }), Some(Opened)),
            ("SessionStart", json!({ "source": "compact" }), Some(Compacted)),
            ("stop", json!({ "status": "completed" }), Some(TurnEnded)),
            ("stop", json!({ "status": "aborted" }), Some(Interrupted)),
            ("Notification", json!({ "notification_type": "auth_success" }), None),
            ("SomethingNew", json!({}), None),
        ] {
            fields["hook_event_name"] = name.into();
            let input: HookInput = serde_json::from_value(fields).unwrap();
            assert_eq!(input.event(), event, "{input:?}");
        }
    }
}
