//! What a webhook says. It is written once, and changes only if one of its notes is deleted.

use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat};
use serde_json::json;

use crate::{
    model::Occasion,
    present::{Detail, Presenter, locate_drafts},
    store::{Store, WebhookEvent},
};

pub fn of(event: &WebhookEvent, store: &Store) -> Result<String> {
    let WebhookEvent { occasion, at, notes, .. } = event;
    // The notes of one action are on one page.
    let first = notes.first().context("A webhook event has no note")?;
    let project = first.project.as_ref();
    let mut places = vec![None; notes.len()];
    if let Some(project) = project {
        locate_drafts(project, notes.iter().map(|note| &note.draft).zip(&mut places).collect());
    }
    let presenter = Presenter::new(Detail::Standard, store, project.cloned()).without_code();
    let annotations =
        notes.iter().zip(&places).map(|(note, at)| presenter.annotation(note, at.as_ref()));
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
