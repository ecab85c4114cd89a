//! `settings.toml`. Everything in it is optional.

use std::{fs, io::ErrorKind};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{home::Home, protocol::FailureCode};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The program that opens a source line.
    pub editor: Option<String>,
    pub retention: Retention,
}

/// How long things are kept once they are over.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// Accepted and dismissed notes, with their pictures.
    pub closed_days: u32,
    /// The pictures of resolved notes. The notes themselves stay.
    pub resolved_picture_days: u32,
    pub event_days: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { closed_days: 30, resolved_picture_days: 90, event_days: 7 }
    }
}

impl Settings {
    /// Reads the file, or gives the defaults if there is none.
    pub fn load(home: &Home) -> Result<Self> {
        let path = home.settings();
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => {
                read.with_context(|| format!("Cannot read {} as UTF-8 text", path.display()))?
            }
        };
        toml::from_str(&text).map_err(|error| {
            let message = format!("Correct or remove this setting in {}: {error}", path.display());
            FailureCode::Invalid.because(message).into()
        })
    }
}
