//! One `[[webhooks]]` table. Each value is checked as it is read, so an error can name it.

use std::{fmt, time::Duration};

use base64::prelude::*;
use serde::{Deserialize, Deserializer, de::Error};
use url::Url;

use crate::model::Occasion;

const MOST_RETRIES: u32 = 10;
const SECRET_PREFIX: &str = "whsec_";
/// The least that Standard Webhooks allows.
const SECRET_BYTES: usize = 24;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[webhooks]] table")]
pub struct Webhook {
    #[serde(deserialize_with = "address")]
    pub url: String,
    pub secret: Secret,
    #[serde(default = "all_occasions")]
    pub events: Vec<Occasion>,
    /// Attempts after the first. Without it, they go on for a day.
    #[serde(default, deserialize_with = "retries")]
    pub retries: Option<u32>,
    /// The wait before the first retry. Each later one doubles it.
    #[serde(rename = "backoff_seconds", default = "secs::<1>", deserialize_with = "seconds")]
    pub backoff: Duration,
    #[serde(rename = "max_backoff_seconds", default = "secs::<300>", deserialize_with = "seconds")]
    pub max_backoff: Duration,
    #[serde(rename = "timeout_seconds", default = "secs::<10>", deserialize_with = "seconds")]
    pub timeout: Duration,
}

/// The key that signs deliveries.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Secret(pub Vec<u8>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl TryFrom<String> for Secret {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let key = BASE64_STANDARD.decode(text.strip_prefix(SECRET_PREFIX).unwrap_or(&text));
        key.ok().filter(|key| key.len() >= SECRET_BYTES).map(Self).ok_or_else(|| {
            format!(
                "it must be {SECRET_PREFIX} and at least {SECRET_BYTES} bytes in base64, as \
                 `openssl rand -base64 32` prints them"
            )
        })
    }
}

fn all_occasions() -> Vec<Occasion> {
    vec![Occasion::Submitted, Occasion::Answered, Occasion::Reopened]
}

fn secs<const N: u64>() -> Duration {
    Duration::from_secs(N)
}

fn address<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    let url = Url::parse(&String::deserialize(value)?).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from);
    url.ok_or_else(|| {
        Error::custom("it must be a whole address, starting with https:// or http://")
    })
}

fn retries<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    let count = u32::deserialize(value).ok().filter(|&count| count <= MOST_RETRIES);
    count
        .map(Some)
        .ok_or_else(|| Error::custom(format!("it must be a whole number from 0 to {MOST_RETRIES}")))
}

fn seconds<'de, D: Deserializer<'de>>(value: D) -> Result<Duration, D::Error> {
    let seconds = f64::deserialize(value).ok().filter(|time| (0.001..=3600.0).contains(time));
    let time = seconds.map(Duration::from_secs_f64);
    time.ok_or_else(|| Error::custom("it must be a number of seconds from 0.001 to 3600"))
}
