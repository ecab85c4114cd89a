//! Which agent has a note. A claim keeps two agents from fixing the same one.

use super::{wire::*, *};

const MINUTE: Millis = 60_000;
/// How long an idle agent keeps a note that it has not started on.
const UNSTARTED_TIMEOUT: Millis = 10 * MINUTE;
/// A command has no process whose exit would end its claim, so its work times out too.
const COMMAND_TIMEOUT: Millis = 60 * MINUTE;

#[apply(wire_word!)]
#[derive(Default)]
pub enum AgentKind {
    /// One MCP server process. Its claims end with it.
    #[default]
    Server,
    /// All the commands that run in one project under one name.
    Command,
}

/// An agent, as a note knows it.
#[apply(wire_struct!)]
pub struct Holder {
    pub id: AgentId,
    pub name: String,
    #[serde(default)]
    #[cfg_attr(test, ts(skip))]
    pub kind: AgentKind,
}

/// `since` is when the claim was made, or its holder was last active. A closed note keeps its last
/// claim, so that a reopening goes to the same agent.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "claim", rename_all = "camelCase")]
pub enum Claim {
    #[default]
    Free,
    /// Set aside for an agent that has not been given it yet: the person chose that agent, or it
    /// took the rest of the submission.
    Reserved {
        #[serde(flatten)]
        holder: Holder,
        since: Millis,
    },
    /// The agent has been given it.
    Delivered {
        #[serde(flatten)]
        holder: Holder,
        since: Millis,
    },
    /// The agent has acknowledged it, or replied.
    Working {
        #[serde(flatten)]
        holder: Holder,
        since: Millis,
        /// The server that acknowledged what a command holds.
        partner: Option<AgentId>,
    },
}

impl Claim {
    pub fn reserved_for(agent: Option<Holder>, since: Millis) -> Self {
        agent.map_or(Self::Free, |holder| Self::Reserved { holder, since })
    }

    pub fn is_free(&self) -> bool {
        *self == Self::Free
    }

    pub fn holder(&self) -> Option<&Holder> {
        self.parts().map(|(holder, _)| holder)
    }

    pub fn since(&self) -> Option<Millis> {
        self.parts().map(|(_, since)| since)
    }

    pub fn is_held_by(&self, agent: &AgentId) -> bool {
        self.holder().is_some_and(|holder| holder.id == *agent)
    }

    /// When it ends if its holder stays idle.
    pub fn expires_at(&self) -> Option<Millis> {
        let (holder, since) = self.parts()?;
        let timeout = match (self, holder.kind) {
            (Self::Working { .. }, AgentKind::Server) => return None,
            (Self::Working { .. }, AgentKind::Command) => COMMAND_TIMEOUT,
            _ => UNSTARTED_TIMEOUT,
        };
        Some(since.saturating_add(timeout))
    }

    /// The same claim, with its timeout counted from `now`.
    pub fn renewed(mut self, now: Millis) -> Self {
        if let Some((_, since)) = self.parts_mut() {
            *since = now;
        }
        self
    }

    /// The same claim under another id and name. Without them, it is free.
    pub fn map_holder(mut self, map: impl FnOnce(Holder) -> Option<Holder>) -> Self {
        let mapped = self.parts_mut().and_then(|(own, _)| map(own.clone()).map(|new| *own = new));
        mapped.map_or(Self::Free, |()| self)
    }

    fn parts(&self) -> Option<(&Holder, Millis)> {
        match self {
            Self::Free => None,
            Self::Reserved { holder, since }
            | Self::Delivered { holder, since }
            | Self::Working { holder, since, .. } => Some((holder, *since)),
        }
    }

    fn parts_mut(&mut self) -> Option<(&mut Holder, &mut Millis)> {
        match self {
            Self::Free => None,
            Self::Reserved { holder, since }
            | Self::Delivered { holder, since }
            | Self::Working { holder, since, .. } => Some((holder, since)),
        }
    }
}

/// An agent's name, made safe to show.
pub fn display_name(name: &str) -> String {
    super::PageText::<60>::from(name.replace(char::is_control, "")).to_string()
}
