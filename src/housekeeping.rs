//! Runs expiry now and then. There is no daemon, so any running process does it.

use std::{fs, path::Path, time::Duration};

use anyhow::Result;

use crate::{
    home::Home,
    model::now,
    settings::Settings,
    store::{Cutoffs, EXPIRY_MARKER, Store},
};

/// How often expiry runs, unless the settings change.
pub const INTERVAL: Duration = Duration::from_secs(60 * 60);

/// Fails on a wrong setting, and then removes nothing.
pub fn run_if_due(home: &Home, store: &Store) -> Result<()> {
    let marker = home.store().join(EXPIRY_MARKER);
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let last_run = modified(&marker);
    let recent = last_run.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < INTERVAL);
    if recent && modified(&home.settings()) < last_run {
        return Ok(());
    }
    let days = Settings::load(home)?.retention;
    let cutoffs = Cutoffs {
        accepted_notes: days.closed_days,
        resolved_pictures: days.resolved_picture_days,
        events: days.event_days,
    };
    // On a locked or full disk the notes must still be read. The next process tries again.
    match store.expire(&cutoffs, now()) {
        Ok(()) => _ = fs::write(marker, b"\n"),
        Err(error) => tracing::warn!("Nothing expired: {error:#}"),
    }
    Ok(())
}
