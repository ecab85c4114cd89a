//! What the extension asks of its host.

use crate::model::{wire::*, *};

#[apply(wire_word!)]
pub enum TextFormat {
    Markdown,
    Json,
}

#[apply(wire_enum!)]
#[serde(tag = "method")]
pub enum HostCall {
    /// Answered once it is on disk. Until then it stays in the outbox.
    Submit {
        submission: Submission,
    },
    /// Answered once it is on disk. Until then it stays in the outbox.
    Act {
        id: ActionId,
        note: NoteId,
        action: PersonAction,
    },
    /// The notes and the routing of a page's origin.
    Site {
        url: String,
    },
    /// As `Site`, with only the notes made at this address, which its pins need first.
    Page {
        url: String,
    },
    /// The routing alone, which is cheap however many notes there are.
    Routing {
        url: String,
    },
    /// The person's choice for a page's origin. No project means "work it out", and no agent
    /// "whichever takes it first". Untaken notes move with it.
    Route {
        url: String,
        project: Option<Project>,
        agent: Option<AgentId>,
        /// Also move the notes of the site's `missing` projects.
        #[cfg_attr(test, ts(optional))]
        move_missing: Option<bool>,
    },
    Picture {
        id: PictureId,
    },
    /// Puts a framework's debug data through its source maps.
    Locate {
        url: String,
        probe: SourceProbe,
    },
    /// Where a marked element is in the page's project, for its pin.
    Place {
        url: String,
        element: Box<MarkedElement>,
        /// The sent note whose first mark it is.
        #[cfg_attr(test, ts(optional))]
        note: Option<NoteId>,
    },
    OpenInEditor {
        url: String,
        source: Source,
    },
    /// Unsent drafts and stored notes, as text to copy or save.
    Render {
        format: TextFormat,
        /// One for each page.
        drafts: Vec<Submission>,
        notes: Vec<NoteId>,
    },
    /// The check of a note whose element was not shown before and is back.
    Prove {
        note: NoteId,
        inspection: Inspection,
    },
    /// The checks of `doctor`, for the status page.
    Diagnose,
    /// From the host on the person's machine, and never from an extension.
    #[cfg_attr(test, ts(skip))]
    Remote {
        call: super::RemoteCall,
    },
}

/// What each call answers, by its method.
#[apply(wire_struct!)]
pub struct HostAnswers {
    pub submit: (),
    pub act: (),
    pub site: Site,
    pub page: Site,
    pub routing: Route,
    pub route: Site,
    pub picture: Picture,
    pub locate: SourceTrail,
    pub place: Location,
    pub open_in_editor: (),
    pub render: String,
    pub prove: (),
    pub diagnose: Vec<Check>,
}

/// How a page's project is known.
#[apply(wire_word!)]
pub enum RouteReason {
    Chosen,
    Source,
    Port,
    /// It comes from another machine, whose agents all work in this project.
    Agent,
    Unknown,
}

/// Where a page's notes go.
#[apply(wire_struct!)]
pub struct Route {
    pub project: Option<Project>,
    pub reason: RouteReason,
    /// The agent that the person chose.
    pub agent: Option<AgentId>,
    /// The one that gets a note from here: the chosen one, one that is watching, or the one to wake.
    pub recipient: Option<AgentId>,
    /// The running agents that would see a note from here.
    pub agents: Vec<AgentId>,
    /// The projects to offer instead.
    pub choices: Vec<Project>,
    /// The projects with notes on this site whose directories no longer exist.
    pub missing: Vec<Project>,
}

/// The highest pin number ever used on a page.
#[apply(wire_struct!)]
pub struct PageNumber {
    pub url: String,
    pub last_number: u32,
}

/// One origin's feedback. Its route can change with each `agents` message, and its notes with that.
#[apply(wire_struct!)]
pub struct Site {
    /// Those not accepted yet, oldest first.
    pub notes: Vec<Note>,
    /// How many older ones were left out.
    pub notes_omitted: Option<usize>,
    pub numbers: Vec<PageNumber>,
    pub route: Route,
}

/// One link from browser to agent, checked.
#[apply(wire_struct!)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub finding: String,
    pub fix: Option<String>,
}
