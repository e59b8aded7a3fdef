//! A player's TCP socket.

use std::io::{self, ErrorKind, IoSlice, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;

use crate::session::Limits;

/// The idle time before a keepalive, which is sooner than home routers forget a quiet connection. A
/// telnet NOP would show as junk in nc.
const KEEPALIVE: Duration = Duration::from_secs(120);

pub struct Socket(TcpStream);

impl Socket {
    /// Sets the socket's options. Errors are ignored: such a socket is already dead, as its first read
    /// will show.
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
    /// tokio takes any short read to mean that nothing is left, which saves a system call. But a read
    /// also stops short at telnet's urgent byte. So this assumes it only of a read that ends in a bare
    /// LF, which no telnet client sends.
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            ready!(self.0.poll_read_ready(context))?;
            let (room, mut length) = (buffer.initialize_unfilled(), 0);
            let outcome = self.0.try_io(Interest::READABLE, || {
                length = (&*SockRef::from(&self.0)).read(room)?;
                let is_bare = matches!(room[..length], [.., before, b'\n'] if before != b'\r');
                // This is how `try_io` is told to wait for the next packet. The bytes are kept.
                if is_bare && length < room.len() {
                    Err(ErrorKind::WouldBlock.into())
                } else {
                    Ok(())
                }
            });
            buffer.advance(length);
            match outcome {
                Err(error) if error.kind() != ErrorKind::WouldBlock => {
                    return Poll::Ready(Err(error));
                }
                Err(_) if length == 0 => {}
                _ => return Poll::Ready(Ok(())),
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

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write_vectored(context, parts)
    }

    fn is_write_vectored(&self) -> bool {
        self.0.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
