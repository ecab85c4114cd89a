//! Ids. Some become file names, so each is checked on the way in.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};
use uuid::Uuid;

use super::Project;

const MAX_LENGTH: usize = 64;

/// Text that cannot be an id.
#[derive(Debug)]
pub struct BadId(String);

impl fmt::Display for BadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start: String = self.0.chars().take(MAX_LENGTH).collect();
        write!(f, "{start:?} is not an id: use 1 to {MAX_LENGTH} letters, digits, - or _")
    }
}

impl std::error::Error for BadId {}

/// Twelve hex digits: enough for one person's notes, and cheap for an agent to repeat.
fn short(uuid: Uuid) -> String {
    uuid.simple().to_string()[..12].into()
}

fn checked(text: String) -> Result<String, BadId> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if (1..=MAX_LENGTH).contains(&text.len()) && text.bytes().all(plain) {
        Ok(text)
    } else {
        Err(BadId(text))
    }
}

fn read_checked<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    checked(String::deserialize(from)?).map_err(de::Error::custom)
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        #[serde(transparent)]
        pub struct $name(#[serde(deserialize_with = "read_checked")] String);

        impl $name {
            /// A new id.
            pub fn random() -> Self {
                Self(short(Uuid::new_v4()))
            }

            /// The same id for the same `name`, in every process.
            pub fn named(name: &str) -> Self {
                Self(short(Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes())))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                text.parse()
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                checked(text.into()).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

ids! {
    /// One note.
    NoteId,
    /// One press of Submit, or one later action on a note. It makes a resend harmless.
    ActionId,
    /// The words of one comment.
    CommentId,
    /// One state of a draft.
    DraftVersion,
    /// One picture file.
    PictureId,
    /// One page's feedback in one project.
    SessionId,
    /// One running server, or all the commands run in one project.
    AgentId,
    /// One run of one browser profile. Tab numbers mean something only within it.
    BrowserId,
}

impl SessionId {
    /// The session of the page at `url` in `project`.
    pub fn of(url: &str, project: Option<&Project>) -> Self {
        Self::named(&format!("{url}\n{}", project.map(Project::to_string).unwrap_or_default()))
    }
}
