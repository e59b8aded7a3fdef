//! One connection: reads lines, drives a session and writes what it answers.

use std::future::poll_fn;
use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::task::{Context, Poll};

use tracing::debug;

use super::codec::Frame;
use super::door::Ticket;
use super::full_screen::Terminal;
use super::link::{Input, Link, Stream};
use super::pacer::Pacer;
use crate::clock::Timestamp;
use crate::lobby::{Dismissal, Event};
use crate::session::{Body, Refusal, Reply, Services, Session};

/// Room for a board, so that most replies take one allocation.
const REPLY_BUFFER: usize = 1000;

pub struct Connection<S> {
    pub(super) session: Session,
    pub(super) link: Link<S>,
    /// Present in full-screen play.
    pub(super) terminal: Option<Box<Terminal>>,
    _ticket: Ticket,
}

impl<S: Stream> Connection<S> {
    /// Boxed, as an async function keeps room for two of each argument.
    pub fn open(stream: S, ticket: Ticket, services: Arc<Services>) -> Box<Self> {
        let pacer = Pacer::new(&services.limits, services.limits.trusts(ticket.address));
        let (session, greeting) = Session::open(services, ticket.address, Timestamp::now());
        let mut link = Link::new(stream, pacer, Arc::clone(session.mailbox()));
        link.screen.reply(&greeting, session.preferences().into(), session.mode());
        Box::new(Self { session, link, terminal: None, _ticket: ticket })
    }

    pub async fn serve(mut self: Box<Self>) {
        debug!("connected");
        let conversation = self.converse().await;
        let closing = Box::pin(self.close(conversation)).await;
        debug!(error = closing.err().map(|error| error.to_string()), "closed");
    }

    async fn converse(&mut self) -> io::Result<()> {
        loop {
            // The full screen's futures are boxed, so that a player in line mode has no room for them.
            if self.terminal.is_some() {
                Box::pin(self.redraw()).await;
            }
            self.link.flush().await?;
            let flow = match poll_fn(|context| self.poll_input(context)).await? {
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
        let now = Timestamp::now();
        let reply =
            match self.link.answer(&mut self.session, line, self.terminal.is_some(), now).await? {
                Some(Reply { body: Body::Keys(keys), .. }) => Box::pin(self.switch(keys)).await?,
                Some(reply) => reply,
                None => return Ok(ControlFlow::Continue(())),
            };
        Ok(self.show(&reply, now))
    }

    pub(super) fn show(&mut self, reply: &Reply, now: Timestamp) -> ControlFlow<()> {
        let (link, preferences) = (&mut self.link, self.session.preferences());
        let is_last = matches!(reply.body, Body::Bye);
        link.frames.decoder_mut().charset = preferences.charset;
        link.mode = self.session.mode();
        match &mut self.terminal {
            Some(terminal) if is_last => terminal.screen.close(&mut link.screen.out),
            Some(terminal) => terminal.screen.reply(reply, preferences.into()),
            None => link.screen.out.reserve(REPLY_BUFFER),
        }
        if is_last || self.terminal.is_none() {
            link.screen.reply(reply, preferences.into(), link.mode);
        }
        link.pacer.charge(1 + link.output_in_lines(), self.session.take_work(), now);
        flow(is_last)
    }

    fn tell(&mut self, event: Arc<Event>) -> ControlFlow<()> {
        let is_last = matches!(*event, Event::Dismissed(_));
        for told in self.session.receive(event, Timestamp::now()).iter().flatten() {
            match &mut self.terminal {
                Some(terminal) if !is_last => terminal.screen.event(told),
                terminal => {
                    terminal
                        .iter_mut()
                        .for_each(|terminal| terminal.screen.close(&mut self.link.screen.out));
                    self.link.screen.event(told, self.session.preferences().into(), self.link.mode);
                }
            }
        }
        flow(is_last)
    }

    /// The game is stored first, so that a player who has read the goodbye can count on it.
    async fn close(mut self: Box<Self>, conversation: io::Result<()>) -> io::Result<()> {
        let restored = match conversation {
            Ok(()) => self.restore().await,
            failed => failed,
        };
        let Self { session, link, _ticket, .. } = *self;
        session.leave(Timestamp::now()).await;
        restored?;
        link.close().await
    }
}

fn flow(is_last: bool) -> ControlFlow<()> {
    if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
