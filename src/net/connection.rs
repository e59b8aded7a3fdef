//! One connection: reads lines, drives a session and writes what it answers.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::codec::{Frame, LineCodec};
use crate::clock::Timestamp;
use crate::session::{Body, Refusal, Reply, Services, Session};
use crate::view::{Notice, Screen};

/// Lines are short, and a paste is no slower for being read in pieces.
const READ_BUFFER: usize = 256;
/// A client that takes nothing for this long, with the kernel's buffers full, is dropped.
const STALL: Duration = Duration::from_secs(10);
const WORKING_NOTICE: Duration = Duration::from_secs(2);
/// Closing with input unread resets the connection, which can lose the goodbye.
const DRAIN: Duration = Duration::from_secs(1);

struct Connection<S> {
    lines: FramedRead<S, LineCodec>,
    screen: Screen,
    session: Session,
}

pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    stream: S,
    services: Arc<Services>,
    shutdown: CancellationToken,
) -> io::Result<()> {
    let (session, greeting) = Session::open(services, Timestamp::now());
    let lines = FramedRead::with_capacity(stream, LineCodec::default(), READ_BUFFER);
    let mut connection: Connection<S> = Connection { lines, screen: Screen::default(), session };
    connection.show(greeting);
    connection.converse(&shutdown).await?;
    connection.close().await
}

impl<S: AsyncRead + AsyncWrite + Unpin> Connection<S> {
    async fn converse(&mut self, shutdown: &CancellationToken) -> io::Result<()> {
        let farewell: Notice = loop {
            flush(self.lines.get_mut(), &mut self.screen).await?;
            let Some(frame) = shutdown.run_until_cancelled(self.lines.next()).await else {
                break Notice::Shutdown;
            };
            let reply: Reply = match frame.transpose()? {
                Some(Frame::Line(line)) => self.answer(&line).await?,
                Some(Frame::TooLong) => Refusal::LineTooLong.into(),
                Some(Frame::Garbled) => Refusal::Garbled.into(),
                Some(Frame::Answer(bytes)) => {
                    send(self.lines.get_mut(), &bytes).await?;
                    continue;
                }
                Some(Frame::Leave) => break Notice::Bye,
                None => {
                    self.screen.fresh_line();
                    return Ok(());
                }
            };
            let is_last: bool = matches!(reply.body, Body::Bye);
            self.show(reply);
            if is_last {
                return Ok(());
            }
        };
        self.screen.notice(farewell, self.session.lang(), self.session.mode());
        Ok(())
    }

    /// While a command is slow the player is told so, which is also how a closed socket shows.
    async fn answer(&mut self, line: &str) -> io::Result<Reply> {
        let (lang, mode) = (self.session.lang(), self.session.mode());
        let mut pending = pin!(self.session.handle(line, Timestamp::now()));
        loop {
            if let Ok(reply) = timeout(WORKING_NOTICE, &mut pending).await {
                return Ok(reply);
            }
            self.screen.notice(Notice::Working, lang, mode);
            flush(self.lines.get_mut(), &mut self.screen).await?;
        }
    }

    fn show(&mut self, reply: Reply) {
        self.screen.reply(&reply, self.session.lang(), self.session.mode());
    }

    async fn close(mut self) -> io::Result<()> {
        let stream: &mut S = self.lines.get_mut();
        flush(stream, &mut self.screen).await?;
        stream.shutdown().await?;
        let mut unread: Vec<u8> = vec![0; 4096];
        let _ = timeout(DRAIN, async {
            while stream.read(&mut unread).await.is_ok_and(|length| length > 0) {}
        })
        .await;
        Ok(())
    }
}

async fn flush(stream: &mut (impl AsyncWrite + Unpin), screen: &mut Screen) -> io::Result<()> {
    send(stream, std::mem::take(&mut screen.out).as_bytes()).await
}

async fn send(stream: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<()> {
    timeout(STALL, stream.write_all(bytes)).await?
}
