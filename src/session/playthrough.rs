//! One game on one level, with its clock and its assisted flag.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::analysis::Plan;
use crate::catalog::Level;
use crate::clock::{self, Now, Timestamp};
use crate::formats::notation::{Focus, NotationError};
use crate::formats::{notation, save};
use crate::model::{
    Exercise, FairPlay, FairPlaySettings, GameFacts, GameId, GameState, GameSummary, Guide,
    LevelKind, MoveTimes, PlannedStage, Plays, Progress, Revision, StoredGame,
};
use crate::puzzle::{Counts, Game, Obstacle, PieceId, Step, StepError};
use crate::render::GameRef;
use crate::solver::Deck;

/// A game as a session plays it: the moves, the level, the clock and whether the solver has helped.
pub struct Playthrough {
    pub id: GameId,
    /// See [`StoredGame::origin`].
    pub origin: GameId,
    pub level: Arc<Level>,
    game: Game,
    /// The solution that hints follow when the solver has no distance table for the layout.
    pub plan: Option<Box<Plan>>,
    pub guide: Option<Box<Guide>>,
    /// Whether the solver has helped with this game. Only a restart clears the flag.
    is_assisted: bool,
    /// How often the solver has been asked.
    hints: u32,
    /// Whether the attempt at this board is over, so that it can be viewed but not played.
    has_ended: bool,
    /// Whether the player has restarted the level, and so left this game.
    is_left: bool,
    /// The moves and steps made so far, including those that were undone.
    made: Counts,
    /// The piece that is in mid-move: its next step does not add a move to `made`.
    moving: Option<PieceId>,
    stopwatch: Stopwatch,
    /// When each move arrived, or `None` if the game came with moves whose times are not known.
    times: Option<MoveTimes>,
    /// When the board was first shown.
    shown: Option<Timestamp>,
    /// When the first step was played.
    begun: Option<Timestamp>,
    /// Whether the layout's count of games begun includes this one, or the unfinished one it restarts.
    is_counted: bool,
    focus: Focus,
    /// See [`Revision::number`].
    revision: u32,
    pub(super) row: RowState,
}

/// How a game stands with the database.
#[derive(Clone, Copy, Default)]
pub(super) struct RowState {
    /// Whether the game has changed since its row was last made.
    pub is_stale: bool,
    /// Whether the game's row shows it as the one that the player has open.
    pub is_shown_open: bool,
    /// The longest text that the row has had, which has been charged for, or 0 if there is no row.
    pub bytes: u32,
}

/// A game's clock, which starts at the first step and runs while the player has the game open.
enum Stopwatch {
    Unstarted,
    Running { since: Instant, before: Duration },
    Paused(Duration),
    Stopped { time: Duration, at: Timestamp },
}

impl Playthrough {
    pub fn new(level: Arc<Level>) -> Self {
        Self::resumed(Game::new(Arc::clone(level.layout())), level)
    }

    /// Continues `game`, which must be a game on `level`.
    pub fn resumed(game: Game, level: Arc<Level>) -> Self {
        let id = GameId::random();
        Self {
            id,
            origin: id,
            level,
            plan: None,
            guide: None,
            is_assisted: false,
            hints: 0,
            has_ended: false,
            is_left: false,
            times: game.path().is_empty().then(MoveTimes::default),
            made: game.counts(),
            moving: game.last_piece(),
            stopwatch: Stopwatch::Unstarted,
            shown: None,
            begun: None,
            is_counted: false,
            focus: Focus { piece: game.last_piece(), awaits_direction: false },
            revision: 0,
            row: RowState::default(),
            game,
        }
    }

    /// Continues a game that was `stored` on `level`. Returns `None` if its moves do not fit the level.
    pub fn restored(stored: &StoredGame, level: Arc<Level>) -> Option<Self> {
        let game = save::replay_stored(level.layout(), &stored.history, &stored.redo)?;
        let GameSummary { id, counts, is_assisted, hints, played, .. } = stored.summary;
        let counts = if id == GameId::SPARE { game.counts() } else { counts };
        let time = Duration::from_millis(stored.millis.unsigned_abs());
        let stopwatch = match counts.moves {
            0 => Stopwatch::Unstarted,
            _ if game.is_solved() => Stopwatch::Stopped { time, at: played },
            _ => Stopwatch::Paused(time),
        };
        let bytes = stored.text_bytes().try_into().unwrap_or(u32::MAX);
        let times = stored.times.as_deref().or((counts.moves == 0).then_some(""));
        let play = Self {
            id,
            origin: stored.origin,
            guide: stored
                .guide
                .as_deref()
                .and_then(|guide| Guide::parse(guide, level.layout()))
                .map(Box::new),
            is_assisted,
            hints,
            stopwatch,
            times: times.and_then(|times| MoveTimes::parse(times, game.counts().moves)),
            shown: Some(stored.shown),
            begun: (counts.moves > 0).then_some(stored.begun),
            is_counted: counts.moves > 0,
            revision: stored.revision,
            row: RowState { is_stale: false, is_shown_open: true, bytes },
            ..Self::resumed(game, level)
        };
        Some(if id == GameId::SPARE { play.copied() } else { play }.having_made(counts))
    }

    /// Returns the game on a dealt `level`, which goes on from where it was `stored`, if it was.
    pub fn dealt(id: GameId, level: Arc<Level>, stored: Option<&StoredGame>) -> Self {
        let stored = stored.filter(|stored| stored.summary.id == id);
        let restored = stored.and_then(|stored| Self::restored(stored, Arc::clone(&level)));
        restored.unwrap_or_else(|| Self { id, origin: id, ..Self::new(level) })
    }

    /// Returns the game under a new id, so that playing on leaves its stored form as it is.
    pub fn copied(self) -> Self {
        Self { id: GameId::random(), row: RowState::default(), ..self }
    }

    /// Returns a new game on the same level, with any exercise that this one has.
    pub fn restarted(&self) -> Self {
        let is_counted = self.is_counted && !self.game.is_solved();
        let guide =
            self.exercise().map(|exercise| Guide { stage: None, exercise: Some(exercise.clone()) });
        Self { is_counted, guide: guide.map(Box::new), ..Self::new(Arc::clone(&self.level)) }
    }

    pub fn exercise(&self) -> Option<&Exercise> {
        self.guide.as_ref()?.exercise.as_ref()
    }

    pub fn stage(&self) -> Option<&PlannedStage> {
        self.guide.as_ref()?.stage.as_ref()
    }

    /// Takes the board back to its start. It stays the same game, and the moves made still count.
    pub fn rewind(&mut self) {
        self.game = Game::new(Arc::clone(self.level.layout()));
        (self.moving, self.focus) = (None, Focus { piece: None, awaits_direction: false });
        self.times = Some(MoveTimes::default());
        self.revise();
    }

    /// Sets the count of everything played so far, including what was taken back.
    pub fn having_made(self, made: Counts) -> Self {
        // If nothing was taken back, the last move is known to be the last that was made.
        Self { moving: self.moving.filter(|_| made == self.made), made, ..self }
    }

    /// Returns what a list shows of the game, which last changed when it was `played`.
    pub fn summary(&self, played: Timestamp) -> GameSummary {
        GameSummary {
            id: self.id,
            kind: self.level.kind.into(),
            layout: self.level.id.clone(),
            board: self.level.board(),
            state: self.state(),
            counts: self.counts(),
            optimum: self.level.optimum.counts().moves,
            is_assisted: self.is_assisted,
            hints: self.hints,
            played,
        }
    }

    pub fn to_stored(&self, now: Now) -> StoredGame {
        let layout = self.level.layout();
        StoredGame {
            summary: self.summary(now.wall),
            origin: self.origin,
            revision: self.revision,
            allows_hints: self.level.hints,
            millis: clock::millis(self.time(now).unwrap_or_default()),
            begun: self.begun.unwrap_or(now.wall),
            shown: self.shown.unwrap_or(now.wall),
            start: self.level.stored_start(),
            history: notation::write_stored(layout, self.game.path()),
            redo: notation::write_stored(layout, &self.game.redoable()),
            times: self.times.as_ref().map(MoveTimes::to_text),
            guide: self.guide.as_ref().and_then(|guide| serde_json::to_string(guide).ok()),
        }
    }

    pub fn state(&self) -> GameState {
        match (self.game.is_solved(), self.has_ended || self.is_left) {
            (true, _) => GameState::Solved,
            (_, true) => GameState::Left,
            _ => GameState::Playing,
        }
    }

    /// Makes this the game that the player has open. An unfinished one is in progress again.
    pub(super) fn open(&mut self, now: Now) {
        self.shown.get_or_insert(now.wall);
        if let Stopwatch::Paused(before) = self.stopwatch {
            self.stopwatch = Stopwatch::Running { since: now.steady, before };
        }
        if self.check_open().is_ok() {
            self.is_left = false;
            self.row = RowState { is_stale: true, is_shown_open: false, ..self.row };
        }
    }

    pub(super) fn pause(&mut self, now: Now) {
        if let (Stopwatch::Running { .. }, Some(time)) = (&self.stopwatch, self.time(now)) {
            self.stopwatch = Stopwatch::Paused(time);
        }
    }

    /// Notes that the player is leaving this game for a fresh one on the same level.
    pub fn leave(&mut self) {
        if self.is_under_way() {
            self.is_left = true;
            self.row.is_stale = true;
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn focus(&self) -> Focus {
        self.focus
    }

    pub fn revision(&self) -> Revision {
        Revision { game: self.id, number: self.revision }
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

    /// Returns whether the player has done more than look at the level.
    pub fn has_been_played(&self) -> bool {
        self.revision > 0 || self.counts().moves > 0
    }

    pub fn is_under_way(&self) -> bool {
        self.game.counts().moves > 0 && !self.game.is_solved() && !self.has_ended
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Ends the attempt, after which the game accepts no more moves.
    pub fn end(&mut self) {
        self.has_ended = true;
        self.row.is_stale |= !self.game.is_solved();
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
            Stopwatch::Paused(time) | Stopwatch::Stopped { time, .. } => Some(time),
        }
    }

    /// Returns whether the game, which has just been won, took less time since its board was shown than any hand
    /// would need.
    pub fn is_too_fast(&self, rules: &FairPlaySettings, now: Now) -> bool {
        rules.is_too_fast(self.counts().moves, self.time_since(self.shown, now))
    }

    /// Returns the time from the first step of a game that has just been won to the last, with any breaks. There is
    /// none unless the moves arrived at a hand's pace.
    pub fn timing(&self, rules: &FairPlaySettings, now: Now) -> Option<Duration> {
        // A step of unknown date is stored as the epoch.
        let begun = self.begun.filter(|&begun| begun != Timestamp::default())?;
        rules.is_timed(self.times.as_ref()?).then(|| self.time_since(Some(begun), now))
    }

    /// The game's own clock is the floor, as the date may have been set back.
    fn time_since(&self, then: Option<Timestamp>, now: Now) -> Duration {
        then.map(|then| now.wall.since(then)).max(self.time(now)).unwrap_or_default()
    }

    /// Moves the game to `level`, which has the same layout.
    pub fn move_to(&mut self, level: Arc<Level>) {
        self.level = level;
        self.row.is_stale |= self.row.bytes > 0;
    }

    pub fn facts(&self) -> GameFacts {
        GameFacts {
            level: self.level.key(),
            daily: self.level.kind.daily(),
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
            Stopwatch::Unstarted | Stopwatch::Running { .. } | Stopwatch::Paused(_) => now.wall,
        };
        let facts = self.facts();
        GameRef {
            level: &self.level,
            game: &self.game,
            counts: self.counts(),
            is_assisted: fair_play.is_assisted(facts, now.wall),
            is_ranked: fair_play.verdict(facts, Now { wall: judged_at, ..now }).is_ok(),
        }
    }

    pub fn mark_assisted(&mut self) {
        self.row.is_stale |= !std::mem::replace(&mut self.is_assisted, true);
    }

    /// Counts a request for the solver's help, which makes the game assisted.
    pub fn note_help(&mut self) {
        (self.is_assisted, self.row.is_stale) = (true, true);
        self.hints = self.hints.saturating_add(1);
    }

    /// Flags the game as assisted if its layout is under a penalty, so the flag outlasts the penalty.
    pub fn apply_penalties(&mut self, fair_play: &FairPlay, now: Now) {
        if fair_play.is_assisted(self.facts(), now.wall) {
            self.mark_assisted();
        }
    }

    /// Plays `steps` until one is refused or the game is won.
    pub fn take_steps(&mut self, steps: &[Step], now: Now) -> Result<(), MoveRefusal> {
        let mut outcome = Ok(());
        let before = self.made;
        for (taken, &step) in steps.iter().enumerate() {
            self.focus = Focus { piece: Some(step.piece), awaits_direction: false };
            match self.game.step(step) {
                Ok(()) => self.count(step, now),
                Err(StepError::Solved) => break,
                Err(StepError::TooLong) => outcome = Err(MoveRefusal::GameTooLong),
                Err(StepError::Blocked(obstacle)) => {
                    outcome = Err(MoveRefusal::Blocked { step, obstacle, taken })
                }
            }
            if outcome.is_err() {
                break;
            }
        }
        if self.made != before {
            self.revise();
        }
        outcome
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

    fn count(&mut self, step: Step, now: Now) {
        if let Stopwatch::Unstarted = self.stopwatch {
            self.stopwatch = Stopwatch::Running { since: now.steady, before: Duration::ZERO };
            self.begun = Some(now.wall);
        }
        let is_new_move = self.moving.replace(step.piece) != Some(step.piece);
        self.add_made(Counts { moves: is_new_move.into(), steps: 1 });
        self.note_times(now);
    }

    fn note_times(&mut self, now: Now) {
        let time = self.time(now).unwrap_or_default();
        if let Some(times) = &mut self.times {
            times.follow(self.game.counts().moves, time);
        }
    }

    fn add_made(&mut self, more: Counts) {
        self.made = Counts::from_fn(|metric| self.made[metric].saturating_add(more[metric]));
    }

    /// Calls `one` to undo or redo up to `moves` moves, and returns how many it did.
    pub fn retrace(&mut self, moves: usize, one: fn(&mut Game) -> bool, now: Now) -> usize {
        let before = self.game.counts();
        let retraced = (0..moves).take_while(|_| one(&mut self.game)).count();
        let redone =
            Counts::from_fn(|metric| self.game.counts()[metric].saturating_sub(before[metric]));
        self.add_made(redone);
        self.focus = Focus { piece: self.game.last_piece(), awaits_direction: false };
        if retraced > 0 {
            self.moving = self.game.last_piece().filter(|_| redone.moves > 0);
            self.note_times(now);
            self.revise();
        }
        retraced
    }

    /// Notes that a line has changed the moves.
    fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.row.is_stale = true;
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
    /// The line named a game or a revision that is not the current one.
    Stale,
}
