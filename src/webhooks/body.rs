//! What a webhook says. It is written once, and every attempt sends the same bytes.

use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat};
use serde_json::json;

use crate::{
    agent::{Detail, Presenter, locate_all},
    model::Occasion,
    store::{Announcement, Store},
};

pub fn of(announcement: &Announcement, store: &Store) -> Result<String> {
    let Announcement { occasion, at, entries, .. } = announcement;
    // The notes of one action are on one page.
    let first = &entries.first().context("An announcement has no note")?.note;
    let project = first.project.as_deref();
    let drafts = entries.iter().map(|entry| &entry.note.draft);
    let mut places = project.map(|root| locate_all(root, drafts)).into_iter().flatten();
    let presenter = Presenter::new(Detail::Standard, store, project).bounded(false);
    let annotations = entries.iter().cloned().map(|mut entry| {
        entry.located = places.next();
        presenter.annotation(entry)
    });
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
