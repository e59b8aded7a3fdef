//! The game in hand: moving, taking back and winning.

use std::sync::Arc;
use std::time::Duration;

use super::{Answer, Body, Refusal, Reply, Session, Standing, Victory, unknown_command};
use crate::catalog::Level;
use crate::clock::{self, Timestamp};
use crate::formats::notation::{self, Focus, NotationError, Typed};
use crate::leaderboard::{Stored, Win};
use crate::lobby::{Event, GameView};
use crate::puzzle::{Game, Metric, PieceId, Step, StepError};
use crate::store::{Best, GameId};
use crate::text::{self, Plain};

pub struct Play {
    pub id: GameId,
    pub level: Arc<Level>,
    pub game: Game,
    /// Set by solver help, and cleared only by starting again.
    pub is_assisted: bool,
    /// When the first step was taken.
    pub began: Option<Timestamp>,
    ended: Option<Timestamp>,
    focus: Focus,
}

impl Play {
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            id: GameId(rand::random()),
            game: Game::new(Arc::clone(level.layout())),
            level,
            is_assisted: false,
            began: None,
            ended: None,
            focus: Focus::default(),
        }
    }

    /// Carries on from `game`, which must be of this level.
    pub fn resumed(self, game: Game) -> Self {
        Self { focus: Focus { piece: game.last_piece(), awaits_direction: false }, game, ..self }
    }

    pub fn time(&self, now: Timestamp) -> Duration {
        self.began.map_or(Duration::ZERO, |began| self.ended.unwrap_or(now).since(began))
    }
}

impl Session {
    /// `game` is the one in hand, or an earlier state of it.
    pub(super) fn view_of(&self, game: &Game) -> GameView {
        GameView {
            level: Arc::clone(&self.play.level),
            position: game.position().clone(),
            counts: game.counts(),
            is_solved: game.is_solved(),
            is_assisted: self.is_assisted(),
        }
    }

    pub(super) fn is_assisted(&self) -> bool {
        self.play.is_assisted
            || (!self.play.game.is_solved()
                && self.spoilers.is_spoiled(self.play.level.family, self.now))
    }

    /// Puts `play` in hand, in place of the current game.
    pub(super) fn begin(&mut self, play: Play) {
        self.play = play;
        self.play.is_assisted = self.is_assisted();
    }

    pub(super) fn unfinished(&self) -> Result<(), Refusal> {
        if self.play.game.is_solved() { Err(Refusal::GameOver) } else { Ok(()) }
    }

    pub(super) async fn slide(&mut self, line: &str) -> Answer {
        let (steps, picked) =
            match notation::read(&text::fold(line), self.play.level.layout(), self.play.focus) {
                Ok(Typed::Steps { steps, picked }) if !steps.is_empty() || picked.is_some() => {
                    (steps, picked)
                }
                Ok(Typed::Quit) => return Ok(Body::Bye.into()),
                Ok(Typed::Steps { .. }) | Err(NotationError::Word { first: true, .. }) => {
                    return Err(unknown_command(Plain::quote(
                        text::fold(line).split_whitespace().next().unwrap_or_default(),
                    )));
                }
                Err(error) => return Ok(self.with_game(Body::Refused(Refusal::Notation(error)))),
            };
        if let Err(refusal) = self.take_steps(&steps) {
            return Ok(self.with_game(Body::Refused(refusal)));
        }
        if self.play.game.is_solved() {
            return Ok(Box::pin(self.win()).await);
        }
        let body = picked.map_or(Body::Board, |piece| self.pick(piece, steps.len()));
        Ok(self.with_game(body))
    }

    /// Plays `steps` until one is refused or the game is won.
    fn take_steps(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.unfinished()?;
        self.seat.unwatch();
        self.work = steps.len() as u32;
        self.play.is_assisted = self.is_assisted();
        for (taken, &step) in steps.iter().enumerate() {
            self.play.focus = Focus { piece: Some(step.piece), awaits_direction: false };
            match self.play.game.step(step) {
                Ok(()) => self.play.began = self.play.began.or(Some(self.now)),
                Err(StepError::Solved) => break,
                Err(StepError::TooLong) => return Err(Refusal::GameTooLong),
                Err(StepError::Blocked(obstacle)) => {
                    return Err(Refusal::Blocked { step, obstacle, taken });
                }
            }
        }
        Ok(())
    }

    /// Holds `piece` for a direction on the next line, even if it is stuck, as the console game does.
    fn pick(&mut self, piece: PieceId, moved: usize) -> Body {
        self.play.focus = Focus { piece: Some(piece), awaits_direction: true };
        Body::Picked { piece, moved }
    }

    async fn win(&mut self) -> Reply {
        self.play.ended = Some(self.now);
        let time = self.play.time(self.now);
        let (standing, time) = match self.cross_line() {
            Some(raced) => raced,
            None => (self.rank(time).await, time),
        };
        let reply = self.with_game(Body::Won(Box::new(Victory { time, standing })));
        self.cool_down();
        reply
    }

    async fn rank(&mut self, time: Duration) -> Standing {
        let Some(board) = self.play.level.board() else { return Standing::Practice };
        if self.play.is_assisted {
            return Standing::Assisted;
        } else if !self.may_enrol() || !self.is_allowed_by(&self.services.throttles.wins) {
            return Standing::Throttled;
        }
        self.services.metrics.wins.inc();
        let Play { level, game, .. } = &self.play;
        let layout = Arc::clone(level.layout());
        let history = notation::write_stored(&layout, game.path());
        let best = Best { counts: game.counts(), millis: clock::millis(time), at: self.now };
        match self
            .services
            .leaderboard
            .record(Win { account: self.account.clone(), board, layout, best, history })
            .await
        {
            Ok(Stored { value: placings, is_durable }) => {
                if let Some(metric) = Metric::BOTH
                    .into_iter()
                    .find(|&metric| placings[metric].is_record && is_durable)
                {
                    let (name, level) = (self.account.name.clone(), Arc::clone(level));
                    self.services.lobby.broadcast(
                        Event::Record { name, level, counts: best.counts, metric },
                        Some(self.account.id),
                    );
                }
                let guest = (!self.account.is_named)
                    .then(|| (self.account.name.clone(), self.services.guest_days));
                Standing::Ranked { placings, is_durable, guest }
            }
            Err(_) => Standing::Lost,
        }
    }

    pub(super) fn undo(&mut self, moves: usize) -> Answer {
        self.retrace(moves, Game::undo, Body::Undone, Refusal::NothingToUndo)
    }

    pub(super) fn redo(&mut self, moves: usize) -> Answer {
        self.retrace(moves, Game::redo, Body::Redone, Refusal::NothingToRedo)
    }

    fn retrace(
        &mut self,
        moves: usize,
        one: fn(&mut Game) -> bool,
        done: fn(usize) -> Body,
        none: Refusal,
    ) -> Answer {
        let retraced = self.unfinished().and_then(|()| {
            Some((0..moves).take_while(|_| one(&mut self.play.game)).count())
                .filter(|&count| count > 0)
                .ok_or(none)
        });
        self.play.focus = Focus { piece: self.play.game.last_piece(), awaits_direction: false };
        Ok(self.with_game(retraced.map_or_else(Body::Refused, done)))
    }

    pub(super) fn restart(&mut self) -> Answer {
        self.begin(Play::new(Arc::clone(&self.play.level)));
        Ok(self.with_game(Body::Restarted))
    }
}
