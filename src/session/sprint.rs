//! A sprint under way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Context;
use super::play::Playthrough;
use crate::catalog::Level;
use crate::clock::{Now, Sleep};
use crate::formats::save;
use crate::lobby::{Guard, Notice, SprintResult};
use crate::model::{Account, DealtBoard, HeldSprint, LevelKind, SprintScore};
use crate::puzzle::Counts;
use crate::solver::{Card, Deck};
use crate::store::Quota;
use crate::store::intents::RecordSprint;

pub struct Sprint {
    pub solved: u32,
    pub timer: Sleep,
    began: Instant,
    ends: Instant,
    /// The moves and the time that the solved boards took.
    moves: u32,
    time: Duration,
    _guard: Guard,
}

impl Sprint {
    /// With its first board.
    pub fn start(cx: Context<'_>) -> (Self, Playthrough) {
        // Not when the line arrived, as the database has been waited for since.
        let began = cx.services.clock.now().steady;
        let ends = began + cx.services.sprint.time();
        let (first, _guard) = deal(cx, 0);
        let timer = cx.services.clock.sleep_until(ends);
        (Self { solved: 0, timer, began, ends, moves: 0, time: Duration::ZERO, _guard }, first)
    }

    /// What another session needs to go on with it, from `play`.
    pub fn hold(&self, cx: Context<'_>, play: &Playthrough) -> Option<HeldSprint> {
        let Counts { moves, steps } = play.level.optimum.counts();
        let (optimum, group) = (Counts { moves: moves?, steps: steps? }, play.level.known_group()?);
        Some(HeldSprint {
            solved: self.solved,
            began: cx.now.wall - (cx.now.steady - self.began),
            ends: cx.now.wall + self.left(cx.now),
            moves: self.moves,
            time: self.time,
            board: DealtBoard { game: save::write(play.game()), optimum, group },
            made: play.made(),
        })
    }

    /// Unless its time is up.
    pub fn resume(cx: Context<'_>, held: HeldSprint) -> Option<(Self, Playthrough)> {
        let HeldSprint { solved, began, ends, moves, time, board, made } = held;
        let now = cx.services.clock.now();
        let (level, game) =
            Level::of_dealt(LevelKind::Sprint, &board).filter(|_| now.wall < ends)?;
        let began = now.steady.checked_sub(now.wall.since(began))?;
        let ends = now.steady + ends.since(now.wall);
        let timer = cx.services.clock.sleep_until(ends);
        let _guard = cx.services.lobby.guard(board.group);
        let play = Playthrough::resumed(game, level).having_made(made);
        Some((Self { solved, timer, began, ends, moves, time, _guard }, play))
    }

    pub fn left(&self, now: Now) -> Duration {
        self.ends.saturating_duration_since(now.steady.max(self.began))
    }

    /// Counts the board that was `won`, and gives the next.
    pub fn advance(&mut self, cx: Context<'_>, won: &Playthrough) -> Playthrough {
        self.solved += 1;
        self.moves = self.moves.saturating_add(won.made().moves);
        self.time = cx.now.steady - self.began;
        let (next, guard) = deal(cx, self.solved);
        self._guard = guard;
        next
    }

    /// Records it. The player is told once it is on disk, so that they find it in the table.
    pub fn record(&self, cx: Context<'_>, account: &Account) {
        let (solved, is_named) = (self.solved, account.is_named);
        let is_too_fast = cx.services.fair_play.is_too_fast(self.moves, self.time);
        let score = SprintScore { solved, at: cx.now.wall };
        let record = RecordSprint { player: account.id, score, is_too_fast };
        let receipt =
            (solved > 0).then(|| cx.services.store.submit(Quota::Player(account.id), record));
        let mailbox = Arc::clone(cx.mailbox);
        tokio::spawn(async move {
            let bests = match receipt {
                Some(Ok(receipt)) => receipt.outcome().await.ok(),
                Some(Err(_)) | None => None,
            };
            let result = SprintResult { solved, bests, is_too_fast, is_named };
            mailbox.post(Arc::new(Notice::SprintOver(result).into()));
        });
    }
}

fn deal(cx: Context<'_>, solved: u32) -> (Playthrough, Guard) {
    let Card { layout, optimum, group, .. } =
        Deck::get().deal(SprintScore::next_length(solved), &mut rand::rng());
    (
        Playthrough::new(Level::dealt(LevelKind::Sprint, layout, optimum, group)),
        cx.services.lobby.guard(group),
    )
}
