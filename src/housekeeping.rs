//! Runs expiry now and then. There is no daemon, so whichever process is at hand does it.

use std::{fs, path::Path, time::Duration};

use anyhow::Result;

use crate::{home::Home, model::now, settings::Settings, store::Store};

/// How often expiry runs, unless the settings change.
pub const INTERVAL: Duration = Duration::from_secs(60 * 60);

/// The file in the store whose time is that of the last run.
pub const MARKER: &str = "expired";

/// Fails on a wrong setting, and then removes nothing.
pub fn run_if_due(home: &Home, store: &Store) -> Result<()> {
    let marker = home.store().join(MARKER);
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let last_run = modified(&marker);
    let recent = last_run.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < INTERVAL);
    if recent && modified(&home.settings()) < last_run {
        return Ok(());
    }
    let settings = Settings::load(home)?;
    // On a locked or full disk the notes must still be read. The next process tries again.
    match store.expire(&settings.retention, now()) {
        Ok(()) => _ = fs::write(marker, b"\n"),
        Err(error) => tracing::warn!("Nothing expired: {error:#}"),
    }
    Ok(())
}
