//! Embeds the MCP server in a program of your own, and logs each note's fate beside it.
//!
//! Run it as an agent would run `annotation-overlay server`: `cargo run --example embed`.

use annotation_overlay::{
    agent::{Agent, AgentOptions},
    home::Home,
    mcp::{self, ServerOptions},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let home = Home::locate()?;
    let agent = AgentOptions { name: Some("My tool".into()), project: None };
    let options = ServerOptions { agent, ..ServerOptions::default() };
    // Any pair of byte streams will do.
    let server = mcp::serve(&home, options, tokio::io::stdin(), tokio::io::stdout());
    tokio::select! {
        ended = server => ended,
        failed = log_events(&home) => failed,
    }
}

async fn log_events(home: &Home) -> anyhow::Result<()> {
    let observer = Agent::command(home, AgentOptions::default())?;
    let mut events = observer.events(0, true)?;
    while let Some(event) = events.next().await? {
        eprintln!("{:?} {}", event.kind, event.annotation_id);
    }
    Ok(())
}
