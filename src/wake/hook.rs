//! The `hook` command. Whatever goes wrong, it exits with 0 and lets the client carry on.

use std::{
    io::{self, Read},
    process::ExitCode,
    time::{Duration, Instant},
};

use serde_json::json;
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};

use super::{HookInput, claude, process::ClientProcess};
use crate::{
    home::Home,
    model::now,
    protocol::*,
    relay::{self, WakeConnection},
};

/// A suspended server never answers.
const ANSWER_TIME: Duration = Duration::from_secs(2);
/// How long a waiting hook looks for a server that is starting, and how often.
const SERVER_START_TIME: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_millis(200);
/// The events whose hooks Claude Code is told to keep in the background. After Escape there is no
/// `Stop`, so a hook must already be waiting from the start of the turn.
const WAITING_EVENTS: [&str; 3] = ["SessionStart", "UserPromptSubmit", "Stop"];

/// Reports the event on stdin to the session's server, and passes its answer to the client.
pub async fn run(home: &Home, client: HookClient) -> ExitCode {
    let input = read_input().unwrap_or_default();
    if input.hook_event_name == TEST_EVENT {
        println!("{TEST_EVENT}");
        return ExitCode::SUCCESS;
    }
    match (client, report(home, client, &input).await) {
        (HookClient::Claude, Some(text)) => {
            eprintln!("{text}");
            return WAKE_EXIT_CODE.into();
        }
        (HookClient::Claude, None) => {}
        (HookClient::Cursor, Some(text)) => println!("{}", json!({ "followup_message": text })),
        (HookClient::Gemini, Some(text)) => {
            println!("{}", json!({ "decision": "deny", "reason": text }));
        }
        (_, None) => println!("{}", json!({ "continue": true })),
    }
    ExitCode::SUCCESS
}

fn read_input() -> Option<HookInput> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).ok()?;
    // Cursor on Windows sends a byte order mark.
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// Gives the text to wake the agent with.
async fn report(home: &Home, client: HookClient, input: &HookInput) -> Option<String> {
    let (event, process) = (input.event()?, ClientProcess::find()?);
    let is_script = match client {
        HookClient::Claude => !claude::is_interactive(&process),
        HookClient::Cursor | HookClient::Gemini => {
            process.has_argument(&["-p", "--print", "--prompt"])
        }
    };
    if is_script {
        return None;
    }
    let waits = client == HookClient::Claude && WAITING_EVENTS.contains(&&*input.hook_event_name);
    let report =
        HookReport { client, process: process.id, directory: input.directory(), event, waits };
    if waits {
        return wait(home, report).await;
    }
    match find_server(home, &report).await? {
        (WakeReply::Wake(text), _) => Some(text),
        _ => None,
    }
}

/// Stays until there is feedback, a newer hook waits instead, or the client has exited.
async fn wait(home: &Home, mut report: HookReport) -> Option<String> {
    let used_at = now();
    // Only a new session's server can still be starting. Otherwise each turn would leave a hook.
    let patience =
        if report.event == HookEvent::Opened { SERVER_START_TIME } else { Duration::ZERO };
    let mut deadline = Instant::now() + patience;
    loop {
        if let Some((_, mut server)) = find_server(home, &report).await {
            match server.next_reply().await {
                Some(WakeReply::Wake(text)) => return Some(text),
                Some(_) => return None,
                None => report.event = HookEvent::Reconnected { used_at },
            }
            deadline = Instant::now() + SERVER_START_TIME;
        }
        if Instant::now() >= deadline || ClientProcess::find()?.id != report.process {
            return None;
        }
        sleep(RETRY_INTERVAL).await;
    }
}

/// Offers the report to every server, and gives the answer of the one that takes it.
async fn find_server(home: &Home, report: &HookReport) -> Option<(WakeReply, WakeConnection)> {
    let mut offers = JoinSet::new();
    for server in relay::live_servers(home) {
        let (home, request) = (home.clone(), WakeRequest::Hook(report.clone()));
        offers.spawn(timeout(ANSWER_TIME, async move {
            let mut connection = WakeConnection::open(&home, &server, &request).await.ok()?;
            Some((connection.next_reply().await?, connection))
        }));
    }
    loop {
        if let Ok(Ok(Some(answer))) = offers.join_next().await? {
            return Some(answer);
        }
    }
}
