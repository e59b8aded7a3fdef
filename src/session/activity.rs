//! What a player is doing: their current game, their parked games and their mode.

use std::any::Any;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use super::Answer;
use super::mode::{Mode, Need, Rematch};
use super::parked::{Parked, ParkedGames};
use super::player::Player;
use super::playthrough::Playthrough;
use super::recorder::Recorder;
use super::refusal::Refusal;
use super::services::Context;
use crate::catalog::Level;
use crate::clock::{Now, Sleep};
use crate::model::{GameId, GameState, GameSummary, Revision};
use crate::modes;
use crate::render::{Annotations, GameView, Resumable, Scene};
use crate::store::games::Tally;

/// A player who makes more moves than this in an exercise is playing the position out.
const LONGEST_ANSWER: u32 = 3;

/// A player's current game, their parked games, and the mode that they are in, if any.
pub struct Activity {
    /// The current game.
    pub play: Playthrough,
    pub parked: ParkedGames,
    pub recorder: Recorder,
    /// The past game that was last reviewed, and the revision that the current game had then.
    reviewed: Option<Box<(Playthrough, Revision)>>,
    /// The last mode that can be played again.
    pub rematch: Option<Box<dyn Rematch>>,
    mode: Option<Box<dyn Mode>>,
    /// Fires at the mode's deadline.
    timer: Option<Sleep>,
    /// Whether the next reply should say what `resume` would bring back.
    offers_resume: bool,
    /// Whether the next reply should give the moves of the game, which the player has just taken up.
    pub tells_history: bool,
    /// Steps played, undone or replayed that have yet to count against the connection's rate limit.
    work: u32,
}

impl Activity {
    pub fn new(level: Arc<Level>, now: Now) -> Self {
        let mut play = Playthrough::new(level);
        play.open(now);
        Self {
            play,
            parked: ParkedGames::default(),
            recorder: Recorder::default(),
            reviewed: None,
            tells_history: false,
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
    pub fn begin(&mut self, play: Playthrough, now: Now) {
        // An answer to an exercise is not worth a place among the player's games.
        if self.play.exercise().is_some()
            && self.play.is_under_way()
            && self.play.counts().moves <= LONGEST_ANSWER
        {
            self.play.rewind();
        }
        let left = self.swap(play, now);
        let assisted = left.facts().is_assisted.then_some(left.origin);
        if left.id != self.play.id && left.is_under_way() && !left.level.kind.is_dealt() {
            self.parked.push(left, self.recorder.last_played());
            self.offers_resume = true;
        }
        if let Some(origin) = assisted {
            self.mark_assisted(origin);
        }
        self.offers_resume |=
            self.parked.on_same_layout(&self.play.level).is_some() && !self.play.is_under_way();
    }

    /// Makes `play` the current game, and returns the last one, which is recorded but not parked.
    pub fn swap(&mut self, mut play: Playthrough, now: Now) -> Playthrough {
        self.add_work(self.play.game().counts().steps.abs_diff(play.game().counts().steps));
        self.parked.take(play.id);
        play.open(now);
        self.tells_history = play.game().has_history();
        let mut left = std::mem::replace(&mut self.play, play);
        left.pause(now);
        if left.counts().moves > 0 {
            self.parked.supersede(&left);
        }
        if left.has_been_played() {
            self.recorder.record(&mut left, now);
        }
        left
    }

    /// Takes on the games of an account that the player has logged in to. The current game stays.
    pub fn load(&mut self, parked: ParkedGames, tally: Tally) {
        self.parked = parked;
        self.parked.take(self.play.id);
        self.recorder.after(tally);
        // A level that the session merely began on must not become the one that the account has open.
        self.play.row.is_stale &= self.play.is_under_way();
        self.offers_resume = true;
        self.rematch = None;
    }

    /// Makes a stored game the current one at a login. It needs no storing if it `is_latest` in the database.
    pub fn take_up(&mut self, play: Playthrough, is_latest: bool, now: Now) {
        let row = play.row;
        // The account's game stays the one in progress on its layout. A guest's is stored behind it already.
        let own = self.parked.on(&self.play.level);
        if self.play.is_under_way()
            && own.is_some_and(|own| own.summary.state == GameState::Playing)
        {
            let blank = Playthrough::new(Arc::clone(&self.play.level));
            let mut guests = std::mem::replace(&mut self.play, blank);
            guests.leave();
            guests.pause(now);
            self.parked.push(guests, self.recorder.last_played());
        }
        self.begin(play, now);
        if is_latest && self.recorder.is_empty() {
            self.play.row = row;
        }
    }

    /// Adds the current game to the rows that wait to be stored, if it has changed.
    pub fn record(&mut self, now: Now) {
        self.recorder.record(&mut self.play, now);
    }

    /// Flags as assisted the unfinished games that have this `origin`, as one of them has had help.
    pub fn mark_assisted(&mut self, origin: GameId) {
        if self.play.origin == origin && !self.play.game().is_solved() {
            self.play.mark_assisted();
        }
        self.parked.mark_assisted(origin);
        self.recorder.mark_assisted(origin);
    }

    /// Returns the player's games in progress in free play. There is at most one on each layout.
    pub fn in_progress(&self) -> Vec<GameSummary> {
        let own = self.own_game();
        let own = (own.counts().moves > 0).then(|| own.summary(self.recorder.last_played()));
        let is_superseded =
            |game: &GameSummary| own.as_ref().is_some_and(|own| game.is_on(own.board, own.kind));
        let mut games: Vec<_> =
            self.parked.in_progress().filter(|game| !is_superseded(game)).cloned().collect();
        games.extend(own.filter(|own| own.state == GameState::Playing && !own.kind.is_dealt()));
        games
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

    /// Returns the last mode that can be played again, if it is an `R`.
    pub fn rematch_as<R: Rematch>(&self) -> Option<&R> {
        (self.rematch.as_deref()? as &dyn Any).downcast_ref()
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

    /// Makes `review N` apply to this past game until the current game changes, or with `None` ends that.
    pub fn set_reviewed(&mut self, past: Option<Playthrough>) {
        self.reviewed = past.map(|past| Box::new((past, self.play.revision())));
    }

    /// Returns whether a past game has been reviewed since the current one last changed.
    pub fn has_reviewed_past(&self) -> bool {
        self.reviewed.as_ref().is_some_and(|reviewed| reviewed.1 == self.play.revision())
    }

    /// Returns the game that `review` analyses: the current one, unless a past game has just been reviewed or
    /// the last mode supplies another.
    pub fn game_to_review(&mut self) -> Answer<&mut Playthrough> {
        self.reviewed.take_if(|reviewed| reviewed.1 != self.play.revision());
        if let Some(reviewed) = &mut self.reviewed {
            return Ok(&mut reviewed.0);
        }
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
    pub fn scene(&self, cx: Context<'_>) -> Option<Arc<dyn Scene>> {
        let of_mode = self.mode().and_then(|mode| mode.scene(cx.now));
        of_mode.or_else(|| modes::free_play_scene(cx, &self.play))
    }

    /// Adds to `game` what only its own player is told, if it is the current game.
    pub fn annotate(&mut self, game: &mut GameView, cx: Context<'_>) {
        let is_another = game.revision.is_some_and(|revision| revision.game != self.play.id);
        if is_another || !Arc::ptr_eq(&game.level, &self.play.level) {
            return;
        }
        // While a mode has dealt the game, the offer waits for its end.
        let offers_resume =
            self.permits(Need::OwnGame).is_ok() && std::mem::take(&mut self.offers_resume);
        let next = offers_resume.then(|| self.parked.next(&self.play)).flatten();
        let resumable = next.map(|Parked { summary, play }| Resumable {
            title: play
                .as_ref()
                .map_or_else(|| cx.services.title_of(summary), |play| play.level.title()),
            id: summary.id,
            state: summary.state,
            moves: summary.counts.moves,
            is_same_layout: summary.board == self.play.level.board(),
        });
        let played = self.play.game();
        let is_told = std::mem::take(&mut self.tells_history) && played.has_history();
        let moves = is_told.then(|| [played.path().to_vec(), played.redoable()]);
        let scene = self.scene(cx);
        if scene.is_some() || resumable.is_some() || moves.is_some() {
            game.annotations =
                Some(Box::new(Annotations { scene, resumable, moves, guidance: None }));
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
