//! One connection: reads lines, drives a session and writes what it answers.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::codec::{Frame, LineCodec};
use crate::clock::Timestamp;
use crate::lobby::{Dismissal, Event, Mailbox};
use crate::session::{Body, Refusal, Reply, Services, Session};
use crate::view::Screen;

/// Lines are short, and a paste is no slower for being read in pieces.
const READ_BUFFER: usize = 256;
/// How often a slow command or a stalled write looks up, to see whether to carry on.
const TICK: Duration = Duration::from_secs(2);
/// A client that takes nothing for this many ticks, with the kernel's buffers full, is dropped.
const STALL_TICKS: u32 = 5;
/// Closing with input unread resets the connection, which can lose the goodbye.
const DRAIN: Duration = Duration::from_secs(1);

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

enum Input {
    Frame(Frame),
    Event(Arc<Event>),
    Closed,
}

/// Everything of a connection but its session.
struct Link<S> {
    frames: FramedRead<S, LineCodec>,
    screen: Screen,
    mailbox: Arc<Mailbox>,
}

pub async fn serve(
    stream: impl Stream,
    address: IpAddr,
    services: Arc<Services>,
) -> io::Result<()> {
    let (mut session, greeting) = Session::open(services, address, Timestamp::now());
    let frames = FramedRead::with_capacity(stream, LineCodec::default(), READ_BUFFER);
    let mut link =
        Link { frames, screen: Screen::default(), mailbox: Arc::clone(session.mailbox()) };
    link.screen.reply(&greeting, session.lang(), session.mode());
    drop(greeting);
    let conversation: io::Result<()> = link.converse(&mut session).await;
    Box::pin(session.leave(Timestamp::now())).await;
    conversation?;
    Box::pin(link.close()).await
}

impl<S: Stream> Link<S> {
    async fn converse(&mut self, session: &mut Session) -> io::Result<()> {
        loop {
            self.flush().await?;
            let reply: Reply = match self.next().await? {
                Input::Frame(Frame::Line(line)) => match self.answer(session, &line).await? {
                    Some(reply) => reply,
                    None => continue,
                },
                Input::Frame(Frame::TooLong) => Refusal::LineTooLong.into(),
                Input::Frame(Frame::Garbled) => Refusal::Garbled.into(),
                Input::Frame(Frame::Answer(bytes)) => {
                    self.send(&bytes).await?;
                    continue;
                }
                Input::Frame(Frame::Leave) => {
                    self.mailbox.dismiss(Dismissal::Left);
                    continue;
                }
                Input::Event(event) => {
                    let is_last: bool = matches!(*event, Event::Dismissed(_));
                    for told in session.receive(event, Timestamp::now()).iter().flatten() {
                        self.screen.event(told, session.lang(), session.mode());
                    }
                    if is_last {
                        return Ok(());
                    }
                    continue;
                }
                Input::Closed => {
                    self.screen.fresh_line();
                    return Ok(());
                }
            };
            self.screen.reply(&reply, session.lang(), session.mode());
            if matches!(reply.body, Body::Bye) {
                return Ok(());
            }
        }
    }

    fn next(&mut self) -> impl Future<Output = io::Result<Input>> {
        poll_fn(|context| match self.mailbox.poll_next(context) {
            Poll::Ready(event) => Poll::Ready(Ok(Input::Event(event))),
            Poll::Pending => self
                .frames
                .poll_next_unpin(context)
                .map(|frame| Ok(frame.transpose()?.map_or(Input::Closed, Input::Frame))),
        })
    }

    /// The reply to `line`, unless the session is dismissed first. While a command is slow the
    /// player is told so, which is also how a closed socket shows and the command is dropped.
    async fn answer(&mut self, session: &mut Session, line: &str) -> io::Result<Option<Reply>> {
        let (lang, mode) = (session.lang(), session.mode());
        let mut pending = pin!(session.handle(line, Timestamp::now()));
        loop {
            match timeout(TICK, &mut pending).await {
                Ok(reply) => return Ok(Some(reply)),
                Err(_) if self.mailbox.is_dismissed() => return Ok(None),
                Err(_) => self.screen.event(&Event::Working, lang, mode),
            }
            Box::pin(self.flush()).await?;
        }
    }

    async fn flush(&mut self) -> io::Result<()> {
        let out: String = std::mem::take(&mut self.screen.out);
        self.send(out.as_bytes()).await
    }

    async fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let mut stalls: u32 = 0;
        while !bytes.is_empty() {
            match timeout(TICK, self.frames.get_mut().write(bytes)).await {
                Ok(Ok(0)) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => bytes = &bytes[written?..],
                Err(_) if stalls + 1 < STALL_TICKS && !self.mailbox.is_dismissed() => stalls += 1,
                Err(elapsed) => return Err(elapsed.into()),
            }
        }
        Ok(())
    }

    async fn close(mut self) -> io::Result<()> {
        self.flush().await?;
        let stream: &mut S = self.frames.get_mut();
        let drain = async {
            stream.shutdown().await?;
            let mut unread: Vec<u8> = vec![0; 1024];
            while stream.read(&mut unread).await? > 0 {}
            Ok(())
        };
        timeout(DRAIN, drain).await.unwrap_or(Ok(()))
    }
}
