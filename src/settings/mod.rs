//! `settings.toml`. Everything in it is optional.

mod webhook;

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
};

use anyhow::{Context, Result};
use serde::Deserialize;

pub use self::webhook::Webhook;
use crate::{home::Home, protocol::FailureCode};

const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The program that opens a source line.
    pub editor: Option<String>,
    pub log_level: LogLevel,
    pub retention: Retention,
    pub webhooks: Vec<Webhook>,
}

/// The least severe messages that the log file gets.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Off,
    Error,
    #[default]
    Warn,
    Info,
    Debug,
}

/// How long closed notes, pictures and events are kept.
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
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            opened => opened,
        };
        let text = file.and_then(read_text).with_context(|| {
            format!("Cannot read {}. It must be UTF-8 text, of 1 MB at most", path.display())
        })?;
        Self::parse(&text).map_err(|fault| {
            let message = format!("Correct or remove this setting in {}: {fault}", path.display());
            FailureCode::Invalid.because(message).into()
        })
    }

    /// The parser's own report quotes the line or the value, which may hold a secret, and agents read errors.
    fn parse(text: &str) -> Result<Self, String> {
        let report = |name: &str, error: &toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            let fault = match error.message().split_once(", expected ") {
                Some((found, wanted)) if found.starts_with("invalid type") => {
                    let is_list = name == "`webhooks` on ";
                    format!("it must be {}", if is_list { "[[webhooks]] tables" } else { wanted })
                }
                _ => error.message().to_owned(),
            };
            format!("{name}line {line}: {fault}")
        };
        let document = toml::Deserializer::parse(text).map_err(|error| report("", &error))?;
        let settings: Self = serde_path_to_error::deserialize(document)
            .map_err(|error| report(&format!("`{}` on ", error.path()), error.inner()))?;
        for (index, webhook) in settings.webhooks.iter().enumerate() {
            if settings.webhooks[..index].iter().any(|earlier| earlier.url == webhook.url) {
                return Err(format!(
                    "`webhooks[{index}].url`: an earlier webhook has this address"
                ));
            }
        }
        Ok(settings)
    }
}

/// Windows editors and shells write a byte-order mark, or UTF-16.
fn read_text(file: File) -> io::Result<String> {
    if file.metadata()?.len() > MOST_BYTES {
        return Err(ErrorKind::FileTooLarge.into());
    }
    io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(file.take(MOST_BYTES)))
}
