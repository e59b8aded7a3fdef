//! A WebSocket as a stream of lines, so that it needs no connection code of its own.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::bytes::Bytes;
use tokio_websockets::{Limits, Message, ServerBuilder, WebSocketStream};

use crate::net::codec::MAX_LINE_BYTES;
use crate::net::socket::Socket;

/// A message up to this size is refused as too long a line, if need be. A larger one closes the socket.
const MAX_MESSAGE_BYTES: usize = 2 * MAX_LINE_BYTES;

pub struct Messages {
    socket: WebSocketStream<Socket>,
    /// The unread rest of the last incoming message.
    unread: Bytes,
    /// The length of the line that is on its way out. It counts as written once it has all gone.
    sending: usize,
}

impl Messages {
    pub fn new(socket: Socket) -> Self {
        let limits = Limits::default().max_payload_len(Some(MAX_MESSAGE_BYTES));
        let socket = ServerBuilder::new().limits(limits).serve(socket);
        Self { socket, unread: Bytes::new(), sending: 0 }
    }
}

/// Turns a message into one line with no control characters, which the codec would take as telnet or
/// editing.
fn as_line(payload: &[u8]) -> Bytes {
    let text = String::from_utf8_lossy(payload);
    (text.trim_end_matches(['\r', '\n']).replace(|c: char| c.is_ascii_control(), " ") + "\n").into()
}

impl AsyncRead for Messages {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        while self.unread.is_empty() {
            // Pongs queue without bound for a client that pings and never reads.
            ready!(self.as_mut().poll_flush(context))?;
            match ready!(self.socket.poll_next_unpin(context)) {
                Some(Ok(message)) if message.is_text() || message.is_binary() => {
                    self.unread = as_line(message.as_payload());
                }
                Some(Ok(_)) => {}
                // After a fault there is a closing frame to send, as at any other end.
                Some(Err(_)) | None => return Poll::Ready(Ok(())),
            }
        }
        let length = self.unread.len().min(buffer.remaining());
        buffer.put_slice(&self.unread.split_to(length));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Messages {
    /// Takes whole lines, and must be given the same bytes again while it is pending.
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.sending == 0
            && let Some(line) = bytes.split_inclusive(|&byte| byte == b'\n').next()
        {
            let text = String::from_utf8_lossy(line.trim_ascii_end()).into_owned();
            self.socket.start_send_unpin(Message::text(text)).map_err(io::Error::other)?;
            self.sending = line.len();
        }
        ready!(self.as_mut().poll_flush(context))?;
        Poll::Ready(Ok(std::mem::take(&mut self.sending)))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.poll_flush_unpin(context).map_err(io::Error::other)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.poll_close_unpin(context).map_err(io::Error::other)
    }
}
