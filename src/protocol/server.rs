//! The link between a host and a server, on the server's socket.

use super::*;
use crate::model::{wire::*, *};

/// An opened tab, and the project of its page.
#[apply(wire_struct!)]
pub struct RoutedTab {
    #[serde(flatten)]
    pub tab: OpenedTab,
    pub project: Option<Project>,
}

/// A connected browser profile.
#[apply(wire_struct!)]
pub struct BrowserInfo {
    pub id: BrowserId,
    pub name: String,
    pub focused_at: Millis,
    pub tabs: Vec<RoutedTab>,
}

#[apply(wire_enum!)]
#[serde(tag = "type")]
pub enum FromHost {
    /// The first message.
    Hello {
        protocol: u32,
    },
    /// Sent after `hello`, and whenever it changes.
    Browser {
        browser: BrowserInfo,
    },
    /// Something was committed to the store.
    Changed,
    Reply {
        id: u32,
        outcome: Outcome,
    },
}

#[apply(wire_enum!)]
#[serde(tag = "type")]
pub enum FromServer {
    /// The first message.
    Hello {
        protocol: u32,
    },
    /// Sent by an agent after `hello`, and whenever it changes. A command that is not watching sends none.
    Agent {
        agent: AgentInfo,
    },
    Request {
        id: u32,
        deadline: Millis,
        request: Box<TabRequest>,
    },
}
