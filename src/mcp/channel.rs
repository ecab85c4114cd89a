//! Tells Claude Code of feedback while it is not waiting for any. Its user must switch channels
//! on, so nothing depends on this.

use anyhow::Result;
use rmcp::{
    Peer, RoleServer,
    model::{CustomNotification, Implementation, ServerNotification},
};

use crate::agent::Agent;

pub const CAPABILITY: &str = "claude/channel";
/// It goes straight into the conversation, so it carries no text from a note or a page.
pub const NUDGE: &str = "The person has sent feedback from their browser. Call watch_annotations.";

pub fn is_understood_by(client: &Implementation) -> bool {
    client.name == "claude-code"
}

/// Sends `text` each time feedback begins to wait.
pub async fn nudge(agent: Agent, peer: Peer<RoleServer>, text: String) -> Result<()> {
    let mut changes = agent.changes()?;
    let mut told = false;
    loop {
        changes.mark_unchanged();
        let missing = agent.blocking(Agent::is_missing_feedback).await.unwrap_or(told);
        if missing && !told {
            let params = serde_json::json!({ "content": text });
            let nudge =
                CustomNotification::new(format!("notifications/{CAPABILITY}"), Some(params));
            peer.send_notification(ServerNotification::CustomNotification(nudge)).await?;
        }
        told = missing;
        changes.changed().await?;
    }
}
