//! Notices the moment that the client goes. rmcp keeps handlers running for five seconds more,
//! in which an orphaned watch could take a note.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::sync::CancellationToken;

pub struct Watched<R> {
    input: R,
    ended: CancellationToken,
}

impl<R> Watched<R> {
    pub fn new(input: R) -> Self {
        Self { input, ended: CancellationToken::new() }
    }

    pub fn ended(&self) -> CancellationToken {
        self.ended.clone()
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Watched<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let result = ready!(Pin::new(&mut self.input).poll_read(cx, buffer));
        if room > 0 && buffer.remaining() == room {
            self.ended.cancel();
        }
        Poll::Ready(result)
    }
}
