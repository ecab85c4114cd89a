//! The server's stdin and stdout, without a hop to another thread for each message.

use std::io;
#[cfg(unix)]
use std::os::{fd::AsFd, unix::net::UnixStream};

use tokio::io::{AsyncRead, AsyncWrite};

type Input = Box<dyn AsyncRead + Unpin + Send>;
type Output = Box<dyn AsyncWrite + Unpin + Send>;

pub fn streams() -> io::Result<(Input, Output)> {
    // rmcp does this for pipes, but clients written for Node give their servers sockets.
    #[cfg(unix)]
    if let Some((input, output)) = socket(io::stdin()).zip(socket(io::stdout())) {
        let polled = |socket: UnixStream| {
            socket.set_nonblocking(true)?;
            tokio::net::UnixStream::from_std(socket)
        };
        return Ok((Box::new(polled(input)?), Box::new(polled(output)?)));
    }
    let (input, output) = rmcp::transport::io::stdio_pipes();
    Ok((Box::new(input), Box::new(output)))
}

#[cfg(unix)]
fn socket(stream: impl AsFd) -> Option<UnixStream> {
    let socket = UnixStream::from(stream.as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().is_ok().then_some(socket)
}
