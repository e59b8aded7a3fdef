//! What a player is doing: their current game, their parked games and their mode.

use std::any::Any;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use super::Answer;
use super::mode::{Mode, Need, Rematch};
use super::parked::ParkedGames;
use super::player::Player;
use super::playthrough::Playthrough;
use super::refusal::Refusal;
use super::services::{Context, Services};
use crate::catalog::Level;
use crate::clock::{Now, Sleep};
use crate::modes;
use crate::render::{Annotations, GameView, Resumable, Scene};

/// A player's current game, their parked games, and the mode that they are in, if any.
pub struct Activity {
    /// The current game.
    pub play: Playthrough,
    pub parked: ParkedGames,
    /// The last mode that can be played again.
    pub rematch: Option<Box<dyn Rematch>>,
    mode: Option<Box<dyn Mode>>,
    /// Fires at the mode's deadline.
    timer: Option<Sleep>,
    /// Whether the next reply should say what `resume` would bring back.
    offers_resume: bool,
    /// Steps played, undone or replayed that have yet to count against the connection's rate limit.
    work: u32,
}

impl Activity {
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            play: Playthrough::new(level),
            parked: ParkedGames::default(),
            rematch: None,
            mode: None,
            timer: None,
            offers_resume: false,
            work: 0,
        }
    }

    /// Refuses a command with this `need` if the player's mode does not allow it.
    pub fn permits(&self, need: Need) -> Result<(), Refusal> {
        self.mode().filter(|_| need != Need::Nothing).map_or(Ok(()), |mode| mode.permits(need))
    }

    /// Returns the player's own game, which is kept between connections. A mode may be holding it.
    pub fn own_game(&self) -> &Playthrough {
        self.mode().and_then(Mode::own_game).unwrap_or(&self.play)
    }

    /// Makes `play` the current game. If the last one was unfinished, it is parked for `resume`.
    pub fn begin(&mut self, play: Playthrough) {
        self.add_work(self.play.game().counts().steps.abs_diff(play.game().counts().steps));
        let left = std::mem::replace(&mut self.play, play);
        if left.is_under_way() && left.is_keepable() {
            self.parked.push(left);
            self.offers_resume = true;
        }
        self.offers_resume |=
            self.parked.next(&self.play).is_some_and(|next| next.is_on_layout_of(&self.play));
    }

    /// Makes the next reply mention the game that `resume` would bring back.
    pub fn offer_resume(&mut self) {
        self.offers_resume = true;
    }

    /// Puts the player in `mode`.
    pub fn enter(&mut self, cx: Context<'_>, mode: Box<dyn Mode>) {
        self.timer = mode.deadline().map(|deadline| cx.services.clock.sleep_until(deadline));
        self.mode = Some(mode);
    }

    pub fn mode(&self) -> Option<&dyn Mode> {
        self.mode.as_deref()
    }

    /// Returns the player's mode, if it is an `M`.
    pub fn mode_as<M: Mode>(&self) -> Option<&M> {
        (self.mode()? as &dyn Any).downcast_ref()
    }

    /// Takes the player out of their mode, and returns it.
    pub fn take_mode(&mut self) -> Option<Box<dyn Mode>> {
        self.timer = None;
        self.mode.take()
    }

    /// Takes the player out of their mode and returns it, if it is an `M` that satisfies `is_meant`.
    pub fn take_mode_if<M: Mode>(&mut self, is_meant: impl FnOnce(&M) -> bool) -> Option<Box<M>> {
        self.mode_as().filter(|mode| is_meant(mode))?;
        (self.take_mode()? as Box<dyn Any>).downcast().ok()
    }

    /// Returns `Ready` once the mode's deadline has passed.
    pub fn poll_deadline(&mut self, task: &mut task::Context<'_>) -> Poll<()> {
        self.timer.as_mut().map_or(Poll::Pending, |timer| timer.as_mut().poll(task))
    }

    pub fn is_overdue(&self, now: Now) -> bool {
        self.mode().and_then(Mode::deadline).is_some_and(|deadline| now.steady >= deadline)
    }

    /// Ends a mode whose deadline has passed.
    pub fn time_out(&mut self, cx: Context<'_>, player: &Player) {
        if let Some(mode) = self.take_mode() {
            mode.time_out(cx, player, self);
        }
    }

    /// Returns the game that `review` analyses: the current one, unless the last mode supplies another.
    pub fn game_to_review(&mut self) -> Answer<&mut Playthrough> {
        let earlier = self.rematch.as_mut().and_then(|ended| ended.game_to_review(&self.play));
        earlier.unwrap_or(Ok(&mut self.play))
    }

    /// Shows the current game to the player's watchers, and to their mode.
    pub fn show(&mut self, cx: Context<'_>, player: &Player) {
        player.presence.publish(self.play.view(&player.fair_play, cx.now));
        if let Some(mode) = &mut self.mode {
            mode.observe(cx, player, &self.play);
        }
    }

    /// Returns the scene, which says what the current game is being played for.
    pub fn scene(&self, services: &Services, now: Now) -> Option<Arc<dyn Scene>> {
        let of_mode = self.mode().and_then(|mode| mode.scene(now));
        of_mode.or_else(|| modes::free_play_scene(services, &self.play, now))
    }

    /// Adds the scene and any offer to resume to `game`, if it is the current game. Watchers see neither.
    pub fn annotate(&mut self, game: &mut GameView, cx: Context<'_>) {
        if !Arc::ptr_eq(&game.level, &self.play.level) {
            return;
        }
        // While a mode has dealt the game, the offer waits for its end.
        let offers_resume =
            self.permits(Need::OwnGame).is_ok() && std::mem::take(&mut self.offers_resume);
        let next = offers_resume.then(|| self.parked.next(&self.play)).flatten();
        let resumable = next.map(|next| Resumable {
            title: next.level.title(),
            moves: next.counts().moves,
            is_same_layout: next.is_on_layout_of(&self.play),
        });
        let scene = self.scene(cx.services, cx.now);
        if scene.is_some() || resumable.is_some() {
            game.annotations = Some(Box::new(Annotations { scene, resumable }));
        }
    }

    /// Returns the time that the current game has taken, if its clock has started.
    pub fn time(&self, now: Now) -> Option<Duration> {
        self.mode().and_then(|mode| mode.time(now)).or_else(|| self.play.time(now))
    }

    pub fn time_left(&self, now: Now) -> Option<Duration> {
        self.mode()?.time_left(now)
    }

    pub fn add_work(&mut self, steps: u32) {
        self.work = self.work.saturating_add(steps);
    }

    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }
}
