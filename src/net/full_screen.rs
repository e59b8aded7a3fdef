//! Switches a connection into and out of full-screen play, and drives the screen.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::client_io::Stream;
use super::connection::{Connection, Transport};
use super::key::Key;
use super::output::Output;
use super::refusal::ScreenError;
use super::screen::FullScreen;
use super::telnet::Verdict;
use super::terminal::{KeysBy, Terminal};
use crate::accounts::preferences::Keys;
use crate::commands::{self, Reply};
use crate::model::Credential;
use crate::play::{GameReply, PlayReply};
use crate::session::{OutputFormat, Reconnection, Refusal};
use crate::throttle::{Rate, RateLimiter};

/// An Escape with nothing after it for this long is the key itself.
const ESCAPE_PATIENCE: Duration = Duration::from_millis(100);
/// A paste or a flood of keys is drawn this often, and not for each key.
const FRAMES: Rate = Rate { interval: Duration::from_millis(25), burst: 10 };
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

impl<S: Stream> Connection<S> {
    /// Logs the player in by their SSH key, and goes full screen if they have a terminal.
    pub async fn arrive_by_ssh(&mut self, key: Option<Credential>, size: Option<(u16, u16)>) {
        let welcome = match key {
            Some(key) => {
                commands::log_in_by_credential(&mut self.session, key, Reconnection::ByHand).await
            }
            None => None,
        };
        // The greeting is for a guest in line mode.
        if size.is_some() || welcome.is_some() {
            self.client.output = Output::default();
        }
        if let Some(size) = size {
            self.client.size = size;
            self.enter(KeysBy::RawTerminal);
        }
        if let Some(welcome) = welcome {
            let _ = self.show(&welcome);
        }
    }

    /// Carries out the `keys` command, and returns the reply.
    pub(super) async fn switch(&mut self, keys: Keys) -> io::Result<Reply> {
        let refuse = |error: ScreenError| Ok(Refusal::from(error).into());
        match (keys, self.terminal.as_ref().map(|terminal| terminal.keys)) {
            _ if self.client.format == OutputFormat::Json => return refuse(ScreenError::Exclusive),
            (Keys::Off, Some(KeysBy::RawTerminal)) => return refuse(ScreenError::NoLineMode),
            (Keys::Off, _) => self.restore(&[]).await?,
            (_, Some(_)) => {}
            (Keys::Raw, None) => self.enter(KeysBy::RawTerminal),
            (Keys::Negotiated, None) if self.transport == Transport::Ssh => {
                return refuse(ScreenError::NoTerminal);
            }
            (Keys::Negotiated, None) => match self.client.take_keys().await? {
                Ok(()) => self.enter(KeysBy::Telnet),
                Err(error) => return refuse(error),
            },
        }
        Ok(PlayReply::Game(self.session.game(), GameReply::Board).into())
    }

    /// Handles a late telnet answer: goes back to line mode if the client declines single keys after all.
    pub(super) async fn heed(&mut self, verdict: Verdict) -> io::Result<ControlFlow<()>> {
        self.client.limiter.charge(1, 0);
        if !verdict.declines_keys() {
            return Ok(ControlFlow::Continue(()));
        }
        self.restore(&[verdict.option]).await?;
        Ok(self.show(&Refusal::from(ScreenError::KeysDeclined).into()))
    }

    fn enter(&mut self, keys: KeysBy) {
        self.client.frames.decoder_mut().read_keys();

        let voice = self.voice();
        let mut screen =
            FullScreen::open(&mut self.client.output.pending, self.session.game(), voice);
        screen.greet(self.session.motd().lines(voice.lang), self.session.is_newcomer());
        self.terminal = Some(Box::new(Terminal {
            screen,
            tick: Box::pin(sleep(FOREVER)),
            frames: RateLimiter::default(),
            keys,
        }));
    }

    /// Leaves full screen and restores the terminal, skipping the telnet options that the client has
    /// `declined`.
    pub(super) async fn restore(&mut self, declined: &[u8]) -> io::Result<()> {
        let Some(mut terminal) = self.terminal.take() else { return Ok(()) };
        terminal.screen.close(&mut self.client.output.pending);
        self.client.flush().await?;
        match terminal.keys {
            KeysBy::Telnet => self.client.return_keys(declined).await,
            KeysBy::RawTerminal => Ok(()),
        }
    }

    /// Handles a key. It becomes at most one command line, so the rules and commands are those of line
    /// mode.
    pub(super) async fn press(&mut self, key: Key) -> io::Result<ControlFlow<()>> {
        match self.terminal.as_mut().and_then(|terminal| terminal.screen.press(key)) {
            Some(line) => self.run(&line).await,
            None => {
                let is_pasted = matches!(key, Key::Pasted(_));
                self.client.limiter.charge((!is_pasted).into(), is_pasted.into());
                Ok(ControlFlow::Continue(()))
            }
        }
    }

    pub(super) async fn tick(&mut self) -> io::Result<ControlFlow<()>> {
        match self.client.frames.decoder_mut().keyboard().and_then(|keyboard| keyboard.settle()) {
            Some(key) => self.press(key).await,
            None => Ok(ControlFlow::Continue(())),
        }
    }

    /// Queues what has changed on the screen, and sets the next tick.
    pub(super) async fn redraw(&mut self) {
        let Some(Terminal { screen, tick, frames, .. }) = self.terminal.as_deref_mut() else {
            return;
        };
        let now = Instant::now().into_std();
        let mut next = Some(FRAMES.interval);
        if frames.try_spend(FRAMES, now) {
            if let Some(level) = screen.level_without_results() {
                screen.set_results(self.session.best_results(&level).await);
            }
            next = screen.draw(
                &mut self.client.output.pending,
                self.client.size,
                self.session.status(),
                now,
            );
            if let lines @ 1.. = self.client.output_in_lines() {
                self.client.limiter.charge(lines, 0);
            }
        }
        let is_unsure = self
            .client
            .frames
            .decoder_mut()
            .keyboard()
            .is_some_and(|keyboard| keyboard.is_unsure());
        tick.as_mut().reset(
            Instant::now() + if is_unsure { ESCAPE_PATIENCE } else { next.unwrap_or(FOREVER) },
        );
    }
}
