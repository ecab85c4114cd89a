//! `webhooks`: what to do with the deliveries that were given up.

use anyhow::Result;
use clap::Subcommand;

use super::output::print_line;
use crate::{home::Home, store::Store, webhooks};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Queue them again, for a running browser or MCP server to send
    Retry,
    /// Delete them
    Discard,
}

impl Command {
    pub fn run(self, home: &Home) -> Result<()> {
        print_line(&match self {
            Self::Retry => format!("Queued {} again.", webhooks::retry(home)?),
            Self::Discard => format!("Discarded {}.", Store::new(home).discard_deliveries()?),
        })
    }
}
