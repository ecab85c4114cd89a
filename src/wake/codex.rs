//! What is particular to Codex. One process of it serves many conversations, which it calls threads,
//! and starts a server of ours for each.

use std::{
    collections::BTreeSet,
    fs,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use uuid::Uuid;

use super::{HookInput, process::ClientProcess};
use crate::setup;

/// Codex starts a thread's servers well within this time of opening it.
const START_TIME: Duration = Duration::from_secs(3);
/// The servers of threads that open within this time of each other may start in either order.
const TOO_CLOSE: Duration = Duration::from_secs(1);

/// One call of a hook.
pub struct CodexReport {
    pub input: HookInput,
    /// The thread that ran it. A subagent has its own, and its parent's `session_id`.
    pub thread: Option<String>,
}

/// By the name that a client gives in MCP.
pub fn is_codex(client: &str) -> bool {
    client.starts_with("codex")
}

pub fn is_script(client: &ClientProcess) -> bool {
    client.has_argument(&["exec", "e", "review"])
}

/// The thread for which a server was started at `started`. No hook runs before the first prompt, but
/// Codex makes a lock file for a thread just before it starts the servers. The first hook corrects
/// this, so it is used only if the hooks will run, and only if one thread fits.
pub fn new_thread(started: SystemTime) -> Option<Uuid> {
    let locks = setup::codex_directory_with_hooks()?.join("thread-writer-locks");
    let threads = fs::read_dir(locks).ok()?.flatten().filter_map(|lock| {
        let age = started.duration_since(lock.metadata().ok()?.modified().ok()?).ok()?;
        Some((age, lock.path().file_stem()?.to_str()?.parse().ok()?))
    });
    let mut by_age = threads.collect::<BTreeSet<(Duration, Uuid)>>().into_iter();
    let (age, newest) = by_age.next()?;
    let is_alone = by_age.next().is_none_or(|(older, _)| older - age > TOO_CLOSE);
    (age < START_TIME && is_alone).then_some(newest)
}

/// Adds a message to the thread's queue, which starts a turn as soon as the thread is idle.
pub async fn queue(client: &ClientProcess, thread: Uuid, text: &str) -> Result<()> {
    // An upgrade may have removed the program that is running.
    let running = client.program.clone().filter(|program| program.exists());
    let program = running.or_else(|| which::which("codex").ok()).context("Cannot find codex")?;
    let arguments = ["queue", "--thread", &thread.to_string(), "--message", text];
    setup::process::output(program, &arguments).await.map(drop)
}
