//! One game on one level, with its clock and its assisted flag.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::analysis::Plan;
use crate::catalog::Level;
use crate::clock::{self, Now, Timestamp};
use crate::formats::notation::{Focus, NotationError};
use crate::formats::save;
use crate::model::{
    FairPlay, GameFacts, GameId, LevelKey, LevelKind, Plays, Progress, Save, SaveSummary, Slot,
};
use crate::puzzle::{Counts, Game, Obstacle, PieceId, Step, StepError};
use crate::render::GameRef;
use crate::solver::Deck;

/// A game as a session plays it: the moves, the level, the clock and whether the solver has helped.
pub struct Playthrough {
    pub id: GameId,
    pub level: Arc<Level>,
    game: Game,
    /// The solution that hints follow when the solver has no distance table for the layout.
    pub plan: Option<Box<Plan>>,
    /// Whether the solver has helped with this game. Only a restart clears the flag.
    is_assisted: bool,
    /// Whether the attempt at this board is over, so that it can be viewed but not played.
    has_ended: bool,
    /// The moves and steps made so far, including those that were undone.
    made: Counts,
    /// The piece that is in mid-move: its next step does not add a move to `made`.
    moving: Option<PieceId>,
    stopwatch: Stopwatch,
    /// When the first step was played.
    begun: Option<Timestamp>,
    /// Whether the layout's count of games begun includes this one, or the unfinished one it restarts.
    is_counted: bool,
    focus: Focus,
    /// A number that changes whenever a save would. Its first value is random, so two games differ too.
    revision: u64,
}

/// A game's clock, which starts at the first step.
enum Stopwatch {
    Unstarted,
    Running { since: Instant, before: Duration },
    Stopped { time: Duration, at: Timestamp },
}

impl Playthrough {
    pub fn new(level: Arc<Level>) -> Self {
        Self::resumed(Game::new(Arc::clone(level.layout())), level)
    }

    /// Continues `game`, which must be a game on `level`.
    pub fn resumed(game: Game, level: Arc<Level>) -> Self {
        Self {
            id: GameId::random(),
            level,
            plan: None,
            is_assisted: false,
            has_ended: false,
            made: game.counts(),
            moving: game.last_piece(),
            stopwatch: Stopwatch::Unstarted,
            begun: None,
            is_counted: false,
            focus: Focus { piece: game.last_piece(), awaits_direction: false },
            revision: rand::random(),
            game,
        }
    }

    /// Continues a saved game. `game` holds the save's moves, already replayed.
    pub fn restored(game: Game, level: Arc<Level>, saved: &SaveSummary, now: Now) -> Self {
        let time = Duration::from_millis(saved.millis.unsigned_abs());
        let stopwatch = match saved.moves {
            0 => Stopwatch::Unstarted,
            _ if game.is_solved() => Stopwatch::Stopped { time, at: saved.at },
            _ => Stopwatch::Running { since: now.steady, before: time },
        };
        let (id, is_assisted) = (saved.game_id, saved.is_assisted);
        let begun = (saved.moves > 0).then_some(saved.begun);
        Self {
            id,
            is_assisted,
            stopwatch,
            begun,
            is_counted: begun.is_some(),
            ..Self::resumed(game, level)
        }
    }

    /// Returns a new game on the same level.
    pub fn restarted(&self) -> Self {
        let is_counted = self.is_counted && !self.game.is_solved();
        Self { is_counted, ..Self::new(Arc::clone(&self.level)) }
    }

    /// Sets the count of everything played so far, so that a restart does not reset it.
    pub fn having_made(self, made: Counts) -> Self {
        // If nothing was taken back, the last move is known to be the last that was made.
        Self { moving: self.moving.filter(|_| made == self.made), made, ..self }
    }

    pub fn to_save(&self, slot: Slot, now: Now) -> Save {
        let summary = SaveSummary {
            slot,
            game_id: self.id,
            layout: self.level.id.to_string(),
            level: self.level.key().or(self.level.kind.daily().map(LevelKey::Daily)),
            has_hints: self.level.hints,
            is_assisted: self.is_assisted,
            moves: self.game.counts().moves,
            millis: clock::millis(self.time(now).unwrap_or_default()),
            at: now.wall,
            begun: self.begun.unwrap_or(now.wall),
        };
        Save { summary, text: save::write(&self.game) }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn focus(&self) -> Focus {
        self.focus
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn begun(&self) -> Option<Timestamp> {
        self.begun
    }

    /// Returns what to add to the layout's counts of games begun and finished, if anything.
    pub fn take_plays(&mut self) -> Option<Plays> {
        let is_new = self.begun.is_some() && !std::mem::replace(&mut self.is_counted, true);
        let plays = Plays { began: is_new.into(), finished: self.game.is_solved().into() };
        (self.level.kind == LevelKind::Listed && plays != Plays::default()).then_some(plays)
    }

    pub fn made(&self) -> Counts {
        self.made
    }

    /// Returns the counts that the game is scored by. Some kinds of level include undone moves.
    pub fn counts(&self) -> Counts {
        if self.level.kind.counts_every_move() { self.made } else { self.game.counts() }
    }

    /// Returns how far the player is toward the goal. Known only for dealt boards.
    pub fn progress(&self) -> Progress {
        let remaining = Deck::get().distance(self.game.layout(), self.game.position());
        let known = remaining.zip(self.level.optimum.counts().moves);
        known.map(|(remaining, optimum)| Progress::new(remaining, optimum)).unwrap_or_default()
    }

    pub fn is_under_way(&self) -> bool {
        self.game.counts().moves > 0 && !self.game.is_solved() && !self.has_ended
    }

    /// Returns whether the game is worth parking or storing: unsolved, and not dealt by a mode.
    pub fn is_keepable(&self) -> bool {
        !self.game.is_solved() && !self.level.kind.is_dealt()
    }

    pub fn is_on_layout_of(&self, other: &Self) -> bool {
        self.level.subject.fingerprint == other.level.subject.fingerprint
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Ends the attempt, after which the game accepts no more moves.
    pub fn end(&mut self) {
        self.has_ended = true;
        self.touch();
    }

    /// Refuses if the game is solved or its attempt has ended.
    pub fn check_open(&self) -> Result<(), MoveRefusal> {
        match (self.game.is_solved(), self.has_ended) {
            (true, _) => Err(MoveRefusal::GameOver),
            (_, true) => Err(MoveRefusal::AttemptOver),
            _ => Ok(()),
        }
    }

    pub fn time(&self, now: Now) -> Option<Duration> {
        match self.stopwatch {
            Stopwatch::Unstarted => None,
            Stopwatch::Running { since, before } => Some(before.saturating_add(now.steady - since)),
            Stopwatch::Stopped { time, .. } => Some(time),
        }
    }

    pub fn facts(&self) -> GameFacts {
        GameFacts {
            level: self.level.key(),
            family: self.level.family,
            allows_hints: self.level.hints || self.has_ended,
            is_assisted: self.is_assisted,
            is_solved: self.game.is_solved(),
        }
    }

    /// Returns a view of the game for display, with its standing under `fair_play`.
    pub fn view(&self, fair_play: &FairPlay, now: Now) -> GameRef<'_> {
        let judged_at = match self.stopwatch {
            Stopwatch::Stopped { at, .. } => at,
            Stopwatch::Unstarted | Stopwatch::Running { .. } => now.wall,
        };
        let facts = self.facts();
        GameRef {
            level: &self.level,
            game: &self.game,
            counts: self.counts(),
            is_assisted: fair_play.is_assisted(facts, now.wall),
            is_ranked: fair_play.verdict(facts, judged_at).is_ok(),
        }
    }

    pub fn mark_assisted(&mut self) {
        if !std::mem::replace(&mut self.is_assisted, true) {
            self.touch();
        }
    }

    /// Flags the game as assisted if its layout is under a penalty, so the flag outlasts the penalty.
    pub fn apply_penalties(&mut self, fair_play: &FairPlay, now: Now) {
        if fair_play.is_assisted(self.facts(), now.wall) {
            self.mark_assisted();
        }
    }

    /// Plays `steps` until one is refused or the game is won.
    pub fn take_steps(&mut self, steps: &[Step], now: Now) -> Result<(), MoveRefusal> {
        for (taken, &step) in steps.iter().enumerate() {
            self.focus = Focus { piece: Some(step.piece), awaits_direction: false };
            match self.game.step(step) {
                Ok(()) => self.count(step),
                Err(StepError::Solved) => break,
                Err(StepError::TooLong) => return Err(MoveRefusal::GameTooLong),
                Err(StepError::Blocked(obstacle)) => {
                    return Err(MoveRefusal::Blocked { step, obstacle, taken });
                }
            }
            if let Stopwatch::Unstarted = self.stopwatch {
                self.stopwatch = Stopwatch::Running { since: now.steady, before: Duration::ZERO };
                self.begun = Some(now.wall);
            }
        }
        Ok(())
    }

    /// Stops the clock of a game that has just been won, and returns its time.
    pub fn stop_clock(&mut self, now: Now) -> Duration {
        let time = self.time(now).unwrap_or_default();
        self.stopwatch = Stopwatch::Stopped { time, at: now.wall };
        time
    }

    /// Selects `piece`, even if stuck, so the next line can be a bare direction, as in the console game.
    pub fn pick(&mut self, piece: PieceId) {
        self.focus = Focus { piece: Some(piece), awaits_direction: true };
    }

    fn count(&mut self, step: Step) {
        let is_new_move = self.moving.replace(step.piece) != Some(step.piece);
        self.add_made(Counts { moves: is_new_move.into(), steps: 1 });
        self.touch();
    }

    fn add_made(&mut self, more: Counts) {
        self.made = Counts::from_fn(|metric| self.made[metric].saturating_add(more[metric]));
    }

    /// Calls `one` to undo or redo up to `moves` moves, and returns how many it did.
    pub fn retrace(&mut self, moves: usize, one: fn(&mut Game) -> bool) -> usize {
        let before = self.game.counts();
        let retraced = (0..moves).take_while(|_| one(&mut self.game)).count();
        let redone =
            Counts::from_fn(|metric| self.game.counts()[metric].saturating_sub(before[metric]));
        self.add_made(redone);
        self.focus = Focus { piece: self.game.last_piece(), awaits_direction: false };
        if retraced > 0 {
            self.moving = self.game.last_piece().filter(|_| redone.moves > 0);
            self.touch();
        }
        retraced
    }

    fn touch(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }
}

/// Why a move, an undo or a redo was refused. The reply includes the game.
#[derive(Debug)]
pub enum MoveRefusal {
    Notation(NotationError),
    /// `taken` steps of the line were played before `step`.
    Blocked {
        step: Step,
        obstacle: Obstacle,
        taken: usize,
    },
    GameOver,
    /// The attempt for which the board was dealt has ended.
    AttemptOver,
    GameTooLong,
    NothingToUndo,
    NothingToRedo,
}
