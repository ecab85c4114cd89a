//! How hosts and servers find and tell each other, with no daemon and no port.
//!
//! A server listens on its own socket and announces it in the run directory. Each host watches
//! that directory and connects to every server. Whoever commits to the store writes to a file there,
//! which notifies the others.

mod endpoint;
mod notifications;
mod registry;
mod requests;
pub(crate) mod socket;
mod wake;

use std::path::Path;

use serde::Serialize;
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::mpsc,
};

pub use self::{
    endpoint::Endpoint,
    notifications::notify_change,
    registry::{is_running, live_hosts, live_servers},
};
pub(crate) use self::{
    notifications::RunWatcher,
    registry::{Kind, Record, RunningLock, wait_until_gone},
    requests::PendingRequests,
    wake::WakeConnection,
};
use crate::protocol::frame;

/// Frames that may wait for one peer. A suspended peer fills its own queue and stalls no other.
const QUEUE: usize = 64;

/// Whether a file in the run directory is one that we make.
pub(crate) fn owns(path: &Path) -> bool {
    let is = |extension| path.extension().is_some_and(|own| own == extension);
    // Release 0.1.0 called the change file `bell`.
    [notifications::CHANGE_FILE, "bell"].iter().any(|name| path.ends_with(name))
        || Kind::ALL.into_iter().map(Kind::extension).chain([socket::EXTENSION]).any(is)
}

/// The sending end of a link.
#[derive(Clone)]
pub(crate) struct FrameWriter(mpsc::Sender<Vec<u8>>);

impl FrameWriter {
    pub fn new(mut output: impl AsyncWrite + Unpin + Send + 'static) -> Self {
        let (sender, mut frames) = mpsc::channel::<Vec<u8>>(QUEUE);
        tokio::spawn(async move {
            while let Some(bytes) = frames.recv().await {
                if output.write_all(&bytes).await.is_err() || output.flush().await.is_err() {
                    break;
                }
            }
        });
        Self(sender)
    }

    /// Waits for room. A peer that is gone is noticed by the reading end.
    pub async fn send(&self, message: &impl Serialize) {
        _ = self.0.send(frame::encode_in_chunks(message)).await;
    }

    /// Says whether there was room.
    pub fn offer(&self, message: &impl Serialize) -> bool {
        self.0.try_send(frame::encode_in_chunks(message)).is_ok()
    }

    /// Waits until all is written, or the peer is gone.
    pub async fn drained(&self) {
        // Once this empty frame has left the queue, the last real one is written.
        _ = self.0.send(Vec::new()).await;
        _ = self.0.reserve_many(QUEUE).await;
    }
}
