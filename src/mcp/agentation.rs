//! The same tools under Agentation's nine names, for people whose prompts already use them.

use anyhow::Result;
use macro_rules_attribute::apply;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    calls::{Call, Reply, ToolSpec, tool},
    tools::*,
};
use crate::{
    agent::{ReadQuery, WatchQuery},
    model::{SessionId, Status},
};

pub const TOOLS: &[ToolSpec] = &[
    ToolSpec { name: "agentation_list_sessions", ..LIST_SESSIONS },
    ToolSpec { name: "agentation_get_session", ..GET_SESSION },
    tool!(
        "agentation_get_pending",
        "Read one page's notes that are not acknowledged yet.",
        Reads,
        |call, query: GetSession| pending(call, Some(query.session_id), query.cursor).await
    ),
    tool!(
        "agentation_get_all_pending",
        "Read all notes that are not acknowledged yet.",
        Reads,
        |call, page: Page| pending(call, None, page.cursor).await
    ),
    ToolSpec { name: "agentation_acknowledge", ..ACKNOWLEDGE },
    ToolSpec { name: "agentation_resolve", ..RESOLVE },
    ToolSpec { name: "agentation_dismiss", ..DISMISS },
    ToolSpec { name: "agentation_reply", ..REPLY },
    tool!(
        "agentation_watch_annotations",
        "Get and claim new notes, answers and edits. If there are none, waits.",
        Changes,
        |call, watch: Watch| {
            let query = WatchQuery {
                session_id: watch.session_id,
                batch_window_seconds: Some(watch.batch_window_seconds.unwrap_or(10.0).min(60.0)),
                timeout_seconds: Some(watch.timeout_seconds.unwrap_or(120.0).min(300.0)),
                ..WatchQuery::default()
            };
            call.watch(&query).await
        }
    ),
];

/// Makes a text about the loop fit this set of tools, which has no `verify`.
pub fn rename_tools(text: &str) -> String {
    text.replace("watch_annotations", "agentation_watch_annotations")
        .replace(" check it with verify,", "")
        .replace(" verify,", "")
}

async fn pending(
    call: Call<'_>,
    session_id: Option<SessionId>,
    cursor: Option<String>,
) -> Result<Reply> {
    let query =
        ReadQuery { session_id, cursor, status: Some(Status::Pending), ..ReadQuery::default() };
    call.read(&query).await
}

#[apply(arguments!)]
struct Page {
    /// The last result's nextCursor
    cursor: Option<String>,
}

#[apply(arguments!)]
struct Watch {
    #[schemars(with = "Option<String>")]
    session_id: Option<SessionId>,
    /// Gather notes sent live for this long (default 10, at most 60)
    batch_window_seconds: Option<f64>,
    /// Default 120, at most 300
    timeout_seconds: Option<f64>,
}
