//! One connection: reads lines, drives a session and writes what it answers.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::StreamExt;
use futures::future::poll_immediate;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;
use tracing::debug;

use super::codec::{Frame, LineCodec};
use super::door::Ticket;
use super::full_screen::Terminal;
use super::pacer::Pacer;
use crate::clock::Timestamp;
use crate::lobby::{Dismissal, Event, Mailbox};
use crate::session::{Body, Mode, Refusal, Reply, Services, Session};
use crate::view::{FullScreen, Screen};

/// Lines are short, and a paste is no slower for being read in pieces.
const READ_BUFFER: usize = 256;
/// Room for a board, so that most replies take one allocation.
const REPLY_BUFFER: usize = 1000;
/// A reply counts as one more line for each this many bytes.
const BYTES_A_LINE: usize = 2048;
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
    /// Time for the full screen to change by itself.
    Tick,
    Closed,
}

pub struct Connection<S> {
    pub(super) session: Session,
    pub(super) link: Link<S>,
    /// Present in full-screen play.
    pub(super) terminal: Option<Box<Terminal>>,
    _ticket: Ticket,
}

/// What can be used while the session is busy.
pub(super) struct Link<S> {
    pub frames: FramedRead<S, LineCodec>,
    /// A frame that was read ahead of its turn.
    pub unread: Option<Box<Frame>>,
    pub screen: Screen,
    /// The window's columns and rows, or zeros.
    pub size: (u16, u16),
    pub pacer: Pacer,
    mailbox: Arc<Mailbox>,
    /// What is in `screen` was written for this mode.
    mode: Mode,
}

impl<S: Stream> Connection<S> {
    /// Boxed, as an async function keeps room for two of each argument.
    pub fn open(stream: S, ticket: Ticket, services: Arc<Services>) -> Box<Self> {
        let pacer: Pacer = Pacer::new(&services.limits, services.limits.trusts(ticket.address));
        let (session, greeting) = Session::open(services, ticket.address, Timestamp::now());
        let frames = FramedRead::with_capacity(stream, LineCodec::default(), READ_BUFFER);
        let mut screen: Screen = Screen::default();
        screen.reply(&greeting, session.lang(), session.mode());
        let link: Link<S> = Link {
            frames,
            unread: None,
            screen,
            size: (0, 0),
            pacer,
            mailbox: Arc::clone(session.mailbox()),
            mode: session.mode(),
        };
        Box::new(Self { session, link, terminal: None, _ticket: ticket })
    }

    pub async fn serve(mut self: Box<Self>) {
        debug!("connected");
        let conversation: io::Result<()> = self.converse().await;
        let closing: io::Result<()> = Box::pin(self.close(conversation)).await;
        debug!(error = closing.err().map(|error| error.to_string()), "closed");
    }

    async fn converse(&mut self) -> io::Result<()> {
        loop {
            // The full screen's futures are boxed, so that a player in line mode has no room for them.
            if self.terminal.is_some() {
                Box::pin(self.redraw()).await;
            }
            self.link.flush().await?;
            let flow: ControlFlow<()> = match poll_fn(|context| self.poll_input(context)).await? {
                Input::Frame(Frame::Line(line)) => self.run(&line).await?,
                Input::Frame(Frame::Key(key)) => Box::pin(self.press(key)).await?,
                Input::Tick => Box::pin(self.tick()).await?,
                Input::Frame(Frame::TooLong) => {
                    self.show(&Refusal::LineTooLong.into(), Timestamp::now())
                }
                Input::Frame(Frame::Garbled) => {
                    self.show(&Refusal::Garbled.into(), Timestamp::now())
                }
                Input::Frame(Frame::Leave) => self.tell(Event::Dismissed(Dismissal::Left).into()),
                Input::Frame(other) => {
                    self.link.pacer.charge(1, 0, Timestamp::now());
                    match other {
                        Frame::Answer(bytes) => self.link.send(&bytes).await?,
                        Frame::Size(columns, rows) => self.link.size = (columns, rows),
                        _ => {}
                    }
                    ControlFlow::Continue(())
                }
                Input::Event(event) => self.tell(event),
                Input::Closed => {
                    self.link.screen.fresh_line();
                    ControlFlow::Break(())
                }
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<io::Result<Input>> {
        match (self.link.poll_input(context), &mut self.terminal) {
            (Poll::Pending, Some(terminal)) => {
                terminal.tick.as_mut().poll(context).map(|()| Ok(Input::Tick))
            }
            (input, _) => input,
        }
    }

    pub(super) async fn run(&mut self, line: &str) -> io::Result<ControlFlow<()>> {
        let now: Timestamp = Timestamp::now();
        let reply: Reply =
            match self.link.answer(&mut self.session, line, self.terminal.is_some(), now).await? {
                Some(Reply { body: Body::Keys(keys), .. }) => Box::pin(self.switch(keys)).await?,
                Some(reply) => reply,
                None => return Ok(ControlFlow::Continue(())),
            };
        Ok(self.show(&reply, now))
    }

    pub(super) fn show(&mut self, reply: &Reply, now: Timestamp) -> ControlFlow<()> {
        let Link { frames, screen, pacer, mode, .. } = &mut self.link;
        let (preferences, is_last) = (self.session.preferences(), matches!(reply.body, Body::Bye));
        (frames.decoder_mut().charset, screen.has_color, *mode) =
            (preferences.charset, preferences.has_color, self.session.mode());
        match &mut self.terminal {
            Some(terminal) if is_last => terminal.screen.close(&mut screen.out),
            Some(terminal) => terminal.screen.reply(reply, self.session.lang()),
            None => screen.out.reserve(REPLY_BUFFER),
        }
        if is_last || self.terminal.is_none() {
            screen.reply(reply, self.session.lang(), *mode);
        }
        pacer.charge(1 + (screen.out.len() / BYTES_A_LINE) as u32, self.session.take_work(), now);
        flow(is_last)
    }

    fn tell(&mut self, event: Arc<Event>) -> ControlFlow<()> {
        let is_last: bool = matches!(*event, Event::Dismissed(_));
        for told in self.session.receive(event, Timestamp::now()).iter().flatten() {
            match &mut self.terminal {
                Some(terminal) if !is_last => terminal.screen.event(told, self.session.lang()),
                terminal => {
                    terminal
                        .iter_mut()
                        .for_each(|terminal| terminal.screen.close(&mut self.link.screen.out));
                    self.link.screen.event(told, self.session.lang(), self.session.mode());
                }
            }
        }
        flow(is_last)
    }

    /// The game is stored first, so that a player who has read the goodbye can count on it.
    async fn close(mut self: Box<Self>, conversation: io::Result<()>) -> io::Result<()> {
        let restored: io::Result<()> = match conversation {
            Ok(()) => self.restore().await,
            failed => failed,
        };
        let Self { session, mut link, _ticket, .. } = *self;
        session.leave(Timestamp::now()).await;
        restored?;
        link.flush().await?;
        let stream: &mut S = link.frames.get_mut();
        let drain = async {
            stream.shutdown().await?;
            let mut unread: Vec<u8> = vec![0; 1024];
            while stream.read(&mut unread).await? > 0 {}
            Ok(())
        };
        timeout(DRAIN, drain).await.unwrap_or(Ok(()))
    }
}

impl<S: Stream> Link<S> {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<io::Result<Input>> {
        if let Poll::Ready(event) = self.mailbox.poll_next(context) {
            return Poll::Ready(Ok(Input::Event(event)));
        }
        if let Some(frame) = self.unread.take() {
            return Poll::Ready(Ok(Input::Frame(*frame)));
        }
        ready!(self.pacer.poll_ready(context));
        match self.frames.poll_next_unpin(context) {
            Poll::Ready(frame) => {
                Poll::Ready(Ok(frame.transpose()?.map_or(Input::Closed, Input::Frame)))
            }
            Poll::Pending => self
                .pacer
                .poll_idle(context)
                .map(|()| Ok(Input::Event(Event::Dismissed(Dismissal::Idle).into()))),
        }
    }

    /// The reply to `line`, unless the session is dismissed first. While a command is slow the
    /// player is told so, which is also how a closed socket shows and the command is dropped.
    async fn answer(
        &mut self,
        session: &mut Session,
        line: &str,
        is_full_screen: bool,
        now: Timestamp,
    ) -> io::Result<Option<Reply>> {
        let (lang, mode) = (session.lang(), session.mode());
        let mut pending = pin!(session.handle(line, now));
        if let Some(reply) = poll_immediate(&mut pending).await {
            return Ok(Some(reply));
        }
        Box::pin(async {
            loop {
                match timeout(TICK, &mut pending).await {
                    Ok(reply) => return Ok(Some(reply)),
                    Err(_) if self.mailbox.is_dismissed() => return Ok(None),
                    Err(_) if is_full_screen => self.screen.out.push_str(FullScreen::NOTHING),
                    Err(_) => self.screen.event(&Event::Working, lang, mode),
                }
                self.flush().await?;
            }
        })
        .await
    }

    /// Leaves no buffer behind, which an idle player would keep.
    pub async fn flush(&mut self) -> io::Result<()> {
        let out: Vec<u8> = self
            .frames
            .decoder()
            .charset
            .encode(std::mem::take(&mut self.screen.out), self.mode == Mode::Json);
        self.send(&out).await
    }

    pub async fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let written: usize = match poll_immediate(self.frames.get_mut().write(bytes)).await {
                Some(written) => written?,
                None => Box::pin(self.write_patiently(bytes)).await?,
            };
            bytes = bytes.get(written..).filter(|_| written > 0).ok_or(ErrorKind::WriteZero)?;
        }
        Ok(())
    }

    async fn write_patiently(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for _ in 0..STALL_TICKS {
            match timeout(TICK, self.frames.get_mut().write(bytes)).await {
                Ok(written) => return written,
                Err(_) if self.mailbox.is_dismissed() => break,
                Err(_) => {}
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}

fn flow(is_last: bool) -> ControlFlow<()> {
    if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
