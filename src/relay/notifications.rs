//! Change notifications: processes that start and exit, and commits to the store.

use std::{fs, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use notify::{
    EventKind, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode},
};
use tokio::sync::Notify;

use super::registry::wait_for_exit;
use crate::home::Home;

pub(super) const CHANGE_FILE: &str = "changed";

/// Tells every listening process to look at the store again.
pub fn notify_change(home: &Home) {
    // With no run directory there is nobody to tell.
    _ = fs::write(home.run().join(CHANGE_FILE), b"\n");
}

/// A watch on the run directory.
pub struct RunWatcher {
    changed: Arc<Notify>,
    _watcher: notify::RecommendedWatcher,
}

impl RunWatcher {
    /// Whoever removes the directory should be done before we make it again.
    pub const REMOVAL_TIME: Duration = Duration::from_millis(300);

    pub fn watch(home: &Home) -> Result<Self> {
        let changed = Arc::new(Notify::new());
        let (signal, own) = (changed.clone(), home.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading the directory is an event too, and answering it would spin.
            if !event.is_ok_and(|event| event.kind.is_access() && !is_server_exit(&own, &event)) {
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
fn is_server_exit(home: &Home, event: &notify::Event) -> bool {
    event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
        && event.paths.iter().any(|path| wait_for_exit(home, path))
}
