//! Connections to a server's socket that carry one [`WakeRequest`] and its replies.

use anyhow::Result;
use interprocess::local_socket::tokio::Stream;
use tokio::io::ReadHalf;

use super::{FrameWriter, socket};
use crate::{
    home::Home,
    model::AgentId,
    protocol::{WakeReply, WakeRequest, frame},
};

pub(crate) struct WakeConnection {
    pub(super) reader: frame::Reader<ReadHalf<Stream>>,
    pub(super) writer: FrameWriter,
}

impl WakeConnection {
    pub async fn open(home: &Home, server: &AgentId, request: &WakeRequest) -> Result<Self> {
        let (input, output) = tokio::io::split(socket::connect(home, server).await?);
        let writer = FrameWriter::new(output);
        writer.send(request).await;
        Ok(Self { reader: frame::Reader::new(input), writer })
    }

    pub fn reply(&self, reply: &WakeReply) {
        self.writer.offer(reply);
    }

    /// Nothing once the other end has gone.
    pub async fn next_reply(&mut self) -> Option<WakeReply> {
        frame::decode(&self.reader.next().await?.ok()?).ok()
    }
}
