//! Moves imported notes from one origin to another, such as from staging to localhost.

use std::str::FromStr;

use url::{Position, Url};

use crate::{model::PageUrl, project::origin_of};

/// `FROM=TO`, where both are web origins.
#[derive(Debug, Clone)]
pub struct OriginMap {
    pub(super) from: String,
    to: String,
}

impl OriginMap {
    /// The same path, query and fragment on the new origin. None if `url` is on another origin.
    pub(super) fn apply(&self, url: &str) -> Option<PageUrl> {
        let parsed = Url::parse(url).ok().filter(|_| origin_of(url) == self.from)?;
        Some(format!("{}{}", self.to, &parsed[Position::BeforePath..]).into())
    }
}

impl FromStr for OriginMap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let origin = |text: &str| {
            let url = Url::parse(text).ok()?;
            let is_origin =
                matches!(url.scheme(), "http" | "https") && &url[Position::BeforePath..] == "/";
            is_origin.then(|| origin_of(text))
        };
        let both = text.split_once('=').and_then(|(from, to)| origin(from).zip(origin(to)));
        both.map(|(from, to)| Self { from, to }).ok_or(
            "give two origins with no path, as in https://staging.example.com=http://localhost:3000",
        )
    }
}
