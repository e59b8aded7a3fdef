//! A player's TCP socket.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use crate::session::Limits;

/// Sooner than home routers forget a quiet connection. A telnet NOP would show as junk in nc.
const KEEPALIVE: Duration = Duration::from_secs(120);

pub struct Socket(TcpStream);

impl Socket {
    /// A socket that refuses these settings is already dead, as its first read will show.
    pub fn new(stream: TcpStream, limits: &Limits) -> Self {
        let socket = SockRef::from(&stream);
        let _ = stream.set_nodelay(true);
        // Otherwise half of telnet's Synch is taken out, and the other half spoils the next line.
        let _ = socket.set_out_of_band_inline(true);
        let _ = socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE));
        if limits.output_kib > 0 {
            let _ = socket.set_send_buffer_size(usize::from(limits.output_kib) * 1024);
        }
        Self(stream)
    }
}

impl AsyncRead for Socket {
    /// tokio takes a short read to mean that nothing is left, and waits for the next packet. But a
    /// read also stops short at telnet's urgent byte, so this reads on until it would block.
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            ready!(self.0.poll_read_ready(context))?;
            match self.0.try_read_buf(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read.map(drop)),
            }
        }
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
