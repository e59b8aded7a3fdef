//! One connection: reads lines, drives a session and writes what it answers.

use std::future::poll_fn;
use std::io;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures::FutureExt;
use tokio::task::yield_now;
use tracing::{debug, error};

use super::admission::Peer;
use super::codec::Frame;
use super::full_screen::Terminal;
use super::limiter::InputLimiter;
use super::link::{Link, Stream};
use super::turns::Turns;
use crate::charset::Charset;
use crate::lobby::Dismissal;
use crate::session::{
    Event, GameReply, OutputFormat, Refusal, Reply, ScreenError, Session, Unreadable,
};
use crate::view::Voice;

/// Room for a board, so that most replies take one allocation.
const REPLY_BUFFER: usize = 1000;
/// The largest layout has fewer bytes. A line with more may hold thousands of steps.
const LONG_LINE: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Tcp,
    Ssh,
    Web,
}

enum Input {
    Frame(Frame),
    Events(Vec<Event>),
    /// Time for the full screen to change by itself.
    Tick,
    Closed,
}

pub struct Connection<S> {
    pub(super) session: Session,
    pub(super) link: Link<S>,
    pub(super) transport: Transport,
    /// Present in full-screen play.
    pub(super) terminal: Option<Box<Terminal>>,
    turns: Arc<Turns>,
}

impl<S: Stream> Connection<S> {
    /// Boxed, as an async function keeps room for two of each argument.
    pub fn open(stream: S, transport: Transport, peer: Peer) -> Box<Self> {
        let Peer { address, turns, services } = peer;
        let limiter = InputLimiter::new(services.limits.subscribe(), address);
        let (session, greeting) = Session::open(services, address);
        let mut link = Link::new(stream, limiter, Arc::clone(session.mailbox()));
        link.output.reply(&greeting, session.preferences().into(), link.format);
        Box::new(Self { session, link, transport, terminal: None, turns })
    }

    pub async fn serve(mut self: Box<Self>) {
        debug!("connected");
        // A game is checked by the rules when it is loaded, so even now it is worth keeping.
        let conversation =
            AssertUnwindSafe(self.converse()).catch_unwind().await.unwrap_or_else(|_| {
                error!("a session panicked; only its connection ends");
                Err(io::ErrorKind::Other.into())
            });
        let closing = Box::pin(self.close(conversation)).await;
        debug!(error = closing.err().map(|error| error.to_string()), "closed");
    }

    async fn converse(&mut self) -> io::Result<()> {
        loop {
            // The full screen's futures are boxed, so that a player in line mode has no room for them.
            if self.terminal.is_some() {
                Box::pin(self.redraw()).await;
            }
            if self.session.awaits_delivery() {
                Box::pin(self.link.flush_with_care()).await?;
                self.session.confirm_delivery();
            }
            self.link.flush().await?;
            let flow = match self.next_input().await? {
                // Apart from the rest, so that a move needs no box.
                Input::Frame(Frame::Line(line)) => self.run(&line).await?,
                Input::Frame(frame) => Box::pin(self.take(frame)).await?,
                Input::Tick => Box::pin(self.tick()).await?,
                Input::Events(events) => events.iter().try_for_each(|event| self.tell(event)),
                Input::Closed => {
                    self.link.output.fresh_line();
                    ControlFlow::Break(())
                }
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    /// Each input has a turn of its own, even if many arrived together.
    async fn next_input(&mut self) -> io::Result<Input> {
        let mut polls = 0_u8;
        let input = poll_fn(|context| {
            polls = polls.saturating_add(1);
            self.poll_input(context)
        });
        let input = input.await;
        if polls == 1 {
            yield_now().await;
        }
        input
    }

    async fn take(&mut self, frame: Frame) -> io::Result<ControlFlow<()>> {
        let mut flow = ControlFlow::Continue(());
        match frame {
            Frame::Line(line) => return self.run(&line).await,
            Frame::Key(key) => return self.press(key).await,
            Frame::Negotiated(verdict) => return self.heed(verdict).await,
            Frame::Request(request) => return Ok(self.answer_browser(request).await),
            Frame::TooLong => return Ok(self.skip(Unreadable::TooLong)),
            Frame::Garbled => return Ok(self.skip(Unreadable::Garbled)),
            Frame::Arrows => return self.run_arrows().await,
            Frame::Leave => flow = self.tell(&Event::Dismissed(Dismissal::Left)),
            Frame::AreYouThere => flow = self.tell(&Event::Here),
            Frame::Answer(bytes) => self.link.send(&bytes).await?,
            Frame::Size(columns, rows) => self.link.size = (columns, rows),
            Frame::Unsure => {}
        }
        self.link.limiter.charge(1, 0);
        Ok(flow)
    }

    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<io::Result<Input>> {
        if let Poll::Ready(events) = self.session.poll_events(context) {
            // A change is one of the things that a mailbox tells of.
            self.link.limiter.follow_limits();
            return Poll::Ready(Ok(Input::Events(events)));
        }
        if let Poll::Ready(frame) = self.link.poll_frame(context) {
            return Poll::Ready(Ok(frame?.map_or(Input::Closed, Input::Frame)));
        }
        if self.link.limiter.poll_idle(context).is_ready() {
            return Poll::Ready(Ok(Input::Events(vec![Event::Dismissed(Dismissal::Idle)])));
        }
        let Some(terminal) = &mut self.terminal else { return Poll::Pending };
        ready!(terminal.tick.as_mut().poll(context));
        Poll::Ready(Ok(Input::Tick))
    }

    pub(super) async fn run(&mut self, line: &str) -> io::Result<ControlFlow<()>> {
        if line.len() > LONG_LINE {
            self.turns.expect_long_turn().await;
            // That may have been a long wait, and a shutdown has no time for the line.
            if self.session.mailbox().is_dismissed() {
                return Ok(ControlFlow::Continue(()));
            }
        }
        let voice = self.terminal.is_none().then(|| self.voice());
        let mut reply =
            self.link.wait_for(self.session.handle(line, self.link.format), voice).await?;
        if let Reply::Keys(keys) = reply {
            reply = Box::pin(self.switch(keys)).await?;
        } else if let Reply::Game(_, GameReply::OutputFormat(format)) = reply {
            if format == OutputFormat::Json && self.terminal.is_some() {
                reply = Refusal::Screen(ScreenError::Exclusive).into();
            } else if format == OutputFormat::Text && self.transport == Transport::Web {
                reply = Refusal::Screen(ScreenError::OnlyJson).into();
            } else {
                self.link.format = format;
            }
        }
        Ok(self.show(&reply))
    }

    /// They are an empty line, which may end an import. If it only shows the board, a tip comes too.
    async fn run_arrows(&mut self) -> io::Result<ControlFlow<()>> {
        let (format, voice) = (self.link.format, self.voice());
        let reply = match self.link.wait_for(self.session.handle("", format), Some(voice)).await? {
            Reply::Game(game, GameReply::Board) if format == OutputFormat::Text => {
                Reply::Game(game, GameReply::Arrows)
            }
            other => other,
        };
        Ok(self.show(&reply))
    }

    pub(super) fn voice(&self) -> Voice {
        let mut preferences = self.session.preferences();
        if self.transport == Transport::Web {
            preferences.charset = Charset::Utf8;
        }
        Voice::from(preferences).within(self.link.size.0)
    }

    fn skip(&mut self, why: Unreadable) -> ControlFlow<()> {
        let reply = self.session.skip(why);
        self.show(&reply)
    }

    pub(super) fn show(&mut self, reply: &Reply) -> ControlFlow<()> {
        let (voice, link) = (self.voice(), &mut self.link);
        let is_last = matches!(reply, Reply::Bye(_));
        link.frames.decoder_mut().charset = voice.charset;
        match &mut self.terminal {
            Some(terminal) if is_last => terminal.screen.close(&mut link.output.pending),
            Some(terminal) => terminal.screen.reply(reply, voice),
            None => link.output.pending.reserve(REPLY_BUFFER),
        }
        if is_last || self.terminal.is_none() {
            link.output.reply(reply, voice, link.format);
        }
        link.limiter.charge(1 + link.output_in_lines(), self.session.take_work());
        flow(is_last)
    }

    pub(super) fn tell(&mut self, event: &Event) -> ControlFlow<()> {
        let is_last = matches!(event, Event::Dismissed(_));
        match &mut self.terminal {
            Some(terminal) if is_last => terminal.screen.close(&mut self.link.output.pending),
            Some(terminal) => terminal.screen.event(event),
            None => {}
        }
        if is_last || self.terminal.is_none() {
            let seen_off = match *event {
                Event::Dismissed(
                    reason @ (Dismissal::Left | Dismissal::Shutdown | Dismissal::Idle),
                ) => self
                    .session
                    .issue_guest_login()
                    .map(|guest_login| Event::SeenOff(reason, guest_login)),
                _ => None,
            };
            let voice = self.voice();
            self.link.output.event(seen_off.as_ref().unwrap_or(event), voice, self.link.format);
        }
        flow(is_last)
    }

    /// The game is stored first, so that a player who has read the goodbye can count on it.
    async fn close(mut self: Box<Self>, conversation: io::Result<()>) -> io::Result<()> {
        let restored = match conversation {
            Ok(()) => self.restore(&[]).await,
            failed => failed,
        };
        let Self { session, link, .. } = *self;
        session.leave().await;
        restored?;
        link.close().await
    }
}

fn flow(is_last: bool) -> ControlFlow<()> {
    if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
