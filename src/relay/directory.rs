//! Hearing of changes in the run directory: records that come and go, and the bell.

use std::{fs, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use notify::{
    EventKind, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode},
};
use tokio::sync::Notify;

use super::registry::outlive_record;
use crate::home::Home;

pub(super) const BELL: &str = "bell";

/// Tells every listening process to look at the store again.
pub fn ring(home: &Home) {
    // With no run directory there is nobody to tell.
    _ = fs::write(home.run().join(BELL), b"\n");
}

/// A watch on the run directory.
pub struct Directory {
    changed: Arc<Notify>,
    _watcher: notify::RecommendedWatcher,
}

impl Directory {
    /// Whoever removes the directory should be done before we make it again.
    pub const REMOVAL_TIME: Duration = Duration::from_millis(300);

    pub fn watch(home: &Home) -> Result<Self> {
        let changed = Arc::new(Notify::new());
        let signal = changed.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading the directory is an event too, and answering it would spin.
            if !event.is_ok_and(|event| event.kind.is_access() && !is_a_death(&event)) {
                signal.notify_one();
            }
        });
        let _watcher = watcher
            .and_then(|mut watcher| {
                watcher.watch(&home.run(), RecursiveMode::NonRecursive).map(|()| watcher)
            })
            .context("Cannot watch for agents. On Linux, raise fs.inotify.max_user_instances")?;
        Ok(Self { changed, _watcher })
    }

    /// Waits for a change since the last call.
    pub async fn changed(&self) {
        self.changed.notified().await;
    }
}

/// A killed server removes nothing, but Linux reports that its record was closed.
fn is_a_death(event: &notify::Event) -> bool {
    event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
        && event.paths.iter().any(|path| outlive_record(path))
}
