//! What a webhook says. It is written once, and changes only if one of its notes is deleted.

use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat};
use serde_json::json;

use crate::{
    model::Occasion,
    present::{Detail, Presenter, locate_all},
    store::{Store, WebhookEvent},
};

pub fn of(event: &WebhookEvent, store: &Store) -> Result<String> {
    let WebhookEvent { occasion, at, notes, .. } = event;
    // The notes of one action are on one page.
    let first = notes.first().context("A webhook event has no note")?;
    let project = first.project.as_ref();
    let drafts = notes.iter().map(|note| &note.draft);
    let mut places = project.map(|root| locate_all(root, drafts)).into_iter().flatten();
    let presenter = Presenter::new(Detail::Standard, store, project.cloned());
    let annotations = notes.iter().map(|note| presenter.annotation(note, places.next().as_ref()));
    let kind = match occasion {
        Occasion::Submitted => "annotation.submitted",
        Occasion::Answered => "annotation.answered",
        Occasion::Reopened => "annotation.reopened",
    };
    let time = DateTime::from_timestamp_millis(*at).unwrap_or_default();
    let body = json!({
        "type": kind,
        "timestamp": time.to_rfc3339_opts(SecondsFormat::Millis, true),
        "data": {
            "url": first.url,
            "sessionId": first.session_id,
            "project": project,
            "annotations": annotations.collect::<Vec<_>>(),
        },
    });
    Ok(body.to_string())
}
