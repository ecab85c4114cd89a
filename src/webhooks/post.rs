//! One attempt: a signed POST, and whether and when to try again.

use std::time::Duration;

use base64::prelude::*;
use chrono::DateTime;
use hmac::{Hmac, KeyInit, Mac};
use ureq::http::{Response, StatusCode, header};

use crate::{
    model::{after, now, until},
    settings::Webhook,
    store::{Attempt, Delivery},
};

const JITTER: f64 = 0.25;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Blocks for at most the webhook's timeout.
pub fn attempt(webhook: &Webhook, delivery: &Delivery) -> Attempt {
    let (cause, wait) = match post(webhook, delivery) {
        Ok(response) if response.status().is_success() => return Attempt::Delivered,
        Ok(response) => {
            let status = response.status();
            let is_temporary = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            let asked = response.headers().get(header::RETRY_AFTER);
            let asked = asked.and_then(|value| retry_after(value.to_str().ok()?));
            (format!("it answered {status}"), is_temporary.then(|| asked.unwrap_or_default()))
        }
        Err(error) => (error.to_string(), Some(Duration::ZERO)),
    };
    let random = f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 255.0;
    let retry_at = wait
        .filter(|_| may_retry(webhook, delivery.failures))
        .map(|asked| after(asked.max(backoff(webhook, delivery.failures, random))));
    Attempt::Failed { cause, retry_at }
}

fn post(webhook: &Webhook, delivery: &Delivery) -> Result<Response<ureq::Body>, ureq::Error> {
    let Delivery { id, url, body, .. } = delivery;
    let timestamp = now() / 1000;
    let config = ureq::config::Config::builder()
        .timeout_global(Some(webhook.timeout))
        .http_status_as_error(false)
        // Notes go to the address that the person wrote, and nowhere else.
        .max_redirects(0)
        .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")));
    (config.build().new_agent().post(url))
        .content_type("application/json")
        .header("webhook-id", id)
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", sign(&webhook.secret.0, &format!("{id}.{timestamp}.{body}")))
        .send(body)
}

fn sign(key: &[u8], content: &str) -> String {
    let mut mac =
        Hmac::<sha2::Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.update(content.as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
}

/// The day is a sum of waits and not a deadline, so that it does not pass while the machine sleeps.
fn may_retry(webhook: &Webhook, failures: u32) -> bool {
    let waited = || (0..failures).map(|earlier| backoff(webhook, earlier, 0.0)).sum::<Duration>();
    webhook.retries.map_or_else(|| waited() < DAY, |retries| failures < retries)
}

/// The wait after the attempt that follows `failures` others. `random` is from 0 to 1.
fn backoff(webhook: &Webhook, failures: u32, random: f64) -> Duration {
    let doubled = webhook.backoff * 2u32.saturating_pow(failures);
    doubled.mul_f64(1.0 + JITTER * random).min(webhook.max_backoff)
}

/// The header gives seconds, or a date.
fn retry_after(value: &str) -> Option<Duration> {
    let date = || DateTime::parse_from_rfc2822(value).map(|date| until(date.timestamp_millis()));
    let wait = value.parse().map(Duration::from_secs).or_else(|_| date());
    Some(wait.ok()?.min(DAY))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_waits_double_from_a_second_with_a_quarter_of_jitter_up_to_5_minutes_for_a_day() {
        let settings = format!("url = 'https://hooks.test'\nsecret = '{}'", "A".repeat(32));
        let webhook: Webhook = toml::from_str(&settings).unwrap();
        let waits =
            |random| [0, 1, 2, 4, 9, 200].map(|n| backoff(&webhook, n, random).as_secs_f64());
        assert_eq!(waits(0.0), [1.0, 2.0, 4.0, 16.0, 300.0, 300.0]);
        assert_eq!(waits(1.0), [1.25, 2.5, 5.0, 20.0, 300.0, 300.0]);
        // 511 s of doubling, and 287 waits of 5 minutes.
        assert!(may_retry(&webhook, 295) && !may_retry(&webhook, 296));
        assert_eq!(webhook.timeout.as_secs(), 10);
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_a_day() {
        assert_eq!(retry_after("120"), Some(Duration::from_secs(120)));
        assert_eq!(retry_after("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert_eq!(retry_after("Fri, 31 Dec 9999 23:59:59 GMT"), Some(DAY));
        assert_eq!(retry_after("18446744073709551615"), Some(DAY));
        assert_eq!(retry_after("soon"), None);
    }
}
