//! Why something could not be done.

use std::fmt;

use crate::model::wire::*;

#[apply(wire_word!)]
pub enum FailureCode {
    /// The message or an argument is wrong. Sending it again cannot help.
    Invalid,
    /// It is past a limit.
    TooLarge,
    /// No note or picture has this id.
    NotFound,
    /// The note is another agent's, or its state rules this out.
    Conflict,
    /// The store could not be used just now. Keep the message and send it again.
    Unavailable,
    /// The two ends are of different versions.
    Outdated,
    NoBrowser,
    /// The person has not opened the tab to the overlay.
    NoPermission,
    /// The browser lets no extension into this page.
    Unscriptable,
    /// The tab is not visible, so it cannot be photographed.
    Hidden,
    /// A login or a policy keeps the page from being loaded at another width or beside the tab.
    NotLoaded,
    Timeout,
}

#[apply(wire_struct!)]
pub struct Failure {
    pub code: FailureCode,
    /// The cause and the next step.
    pub message: String,
}

impl FailureCode {
    /// A failure of this kind.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { code: self, message: message.into() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// An error with no code of its own came from the disk or the store, and may pass.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let code = error.downcast_ref::<Self>().map_or(FailureCode::Unavailable, |own| own.code);
        code.because(format!("{error:#}"))
    }
}

/// The answer to a call or a request.
#[apply(wire_enum!)]
pub enum Outcome {
    Ok(#[cfg_attr(test, ts(type = "unknown"))] serde_json::Value),
    Error(Failure),
}

impl Outcome {
    /// Wraps a result for the wire.
    pub fn of(result: anyhow::Result<impl serde::Serialize>) -> Self {
        match result.and_then(|value| Ok(serde_json::to_value(value)?)) {
            Ok(value) => Self::Ok(value),
            Err(error) => Self::Error(error.into()),
        }
    }

    /// Unwraps a result from the wire.
    pub fn into_result<T: serde::de::DeserializeOwned>(self) -> Result<T, Failure> {
        match self {
            Self::Ok(value) => serde_json::from_value(value).map_err(|error| {
                FailureCode::Invalid.because(format!(
                    "The answer could not be read ({error}). Run `annotation-overlay doctor`."
                ))
            }),
            Self::Error(failure) => Err(failure),
        }
    }
}
