//! The commands that set the product up.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Subcommand;

use crate::{home::Home, setup};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Register with the browsers and agents on this machine
    #[command(visible_alias = "init")]
    Install {
        /// Also cover a browser that runs with this custom profile
        #[arg(long, value_name = "DIR")]
        user_data_dir: Vec<PathBuf>,
        /// Ask nothing
        #[arg(long, short)]
        yes: bool,
    },
}

impl Command {
    pub async fn run(self, home: &Home) -> Result<ExitCode> {
        let Self::Install { user_data_dir, .. } = self;
        setup::install(home, &user_data_dir)?;
        Ok(ExitCode::SUCCESS)
    }
}
