//! The link between the extension and its host, on the host's stdin and stdout.

use super::*;
use crate::model::{wire::*, *};

/// A tab that the person has opened to the overlay.
#[apply(wire_struct!)]
pub struct OpenedTab {
    pub id: i64,
    /// Its route, as in a submission.
    pub url: PageUrl,
    pub opened_at: Millis,
}

#[apply(wire_enum!)]
#[serde(tag = "type")]
pub enum FromExtension {
    /// The first message.
    Hello { protocol: u32, browser: BrowserId, browser_name: String },
    /// Sent after `hello`, and whenever the opened tabs change or a window gains focus.
    Tabs { tabs: Vec<OpenedTab>, focused_at: Millis },
    /// Answered by a `reply` with the same id.
    Call { id: u32, call: Box<HostCall> },
    /// Answers a `request`.
    Reply { id: u32, outcome: Outcome },
}

/// A running agent.
#[apply(wire_struct!)]
pub struct AgentInfo {
    pub id: AgentId,
    /// Its client's name for itself.
    pub name: String,
    #[serde(default)]
    #[cfg_attr(test, ts(skip))]
    pub kind: AgentKind,
    pub project: Option<Project>,
    /// Whether it is waiting for feedback right now.
    pub watching: bool,
    /// Absent unless its hooks work.
    pub activity: Option<Activity>,
}

impl From<AgentInfo> for Holder {
    fn from(AgentInfo { id, name, kind, .. }: AgentInfo) -> Self {
        Self { id, name, kind }
    }
}

/// How many notes stand where, over all sites.
#[apply(wire_struct!)]
#[derive(Copy, Default)]
pub struct Counts {
    /// Pending or acknowledged.
    pub open: u32,
    /// Those that await the person's answer, open or not.
    pub questions: u32,
    /// Resolved or dismissed with no question, and not accepted yet.
    pub to_check: u32,
}

#[apply(wire_enum!)]
#[serde(tag = "type")]
pub enum ToExtension {
    /// Answers `hello`. `build` is that of the extension which this binary carries.
    Welcome { protocol: u32, version: String, build: String, counts: Counts },
    /// Sent whenever the list changes.
    Agents { agents: Vec<AgentInfo> },
    /// Notes that changed on the origins of opened tabs, and those no longer to be shown.
    Changed { notes: Vec<Note>, removed: Vec<NoteId>, counts: Counts },
    /// Answered by a `reply` with the same id, before `deadline`.
    Request { id: u32, deadline: Millis, request: Box<TabRequest> },
    /// Answers a `call`.
    Reply { id: u32, outcome: Outcome },
    /// A message could not be read, and had no id to answer to.
    Error { failure: Failure },
}
