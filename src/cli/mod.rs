//! The command line.

mod setup;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::home::Home;

#[derive(Debug, Parser)]
#[command(version, about)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Setup(setup::Command),
}

impl Cli {
    /// Does what the arguments ask.
    pub async fn run(self) -> Result<ExitCode> {
        let home = Home::locate()?;
        match self.command {
            Command::Setup(command) => command.run(&home).await,
        }
    }
}
