//! Sprints: as many boards as can be solved against the clock, each one move longer than the last.

mod reply;
mod score;
pub mod sql;
#[cfg(test)]
mod tests;

pub use reply::{SprintOver, SprintReply};
pub use score::{SprintTable, Sprints};

use std::future;
use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::Dealer;
use super::reply::ModeReply;
use crate::catalog::Level;
use crate::clock::Now;
use crate::model::{Account, BoardRules, DealtBoard, StoredGame};
use crate::presence::Guard;
use crate::puzzle::Counts;
use crate::render::Scene;
use crate::session::{Activity, Answer, Call, Context, Mode, Need, Player, Playthrough, Refusal};
use crate::solver::{Card, Deck};
use crate::store::Quota;
use reply::{SprintScene, SprintUnderWay};
use score::SprintScore;
use sql::{CountSprint, HeldSprint, HoldSprint, RecordSprint};

#[cfg(test)]
pub use reply::{SceneJson, SprintEventJson, SprintJson};

pub const BOARDS: BoardRules = BoardRules {
    id: "sprint",
    name_zh: "冲刺",
    counts_every_move: false,
    next_command: "sprint",
    returns_to_own_game: false,
};

/// The `[sprint]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SprintSettings {
    seconds: NonZeroU16,
}

impl Default for SprintSettings {
    fn default() -> Self {
        Self { seconds: const { NonZeroU16::new(180).unwrap() } }
    }
}

impl SprintSettings {
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.seconds.get().into())
    }
}

/// A sprint that is under way.
struct Sprint {
    /// How many sprints the player had started before this one.
    turn: u32,
    solved: u32,
    began: Instant,
    ends: Instant,
    /// The moves and the time that the solved boards took.
    moves: u32,
    time: Duration,
    /// Keeps solver help away from the current board.
    _guard: Guard,
}

/// Carries out `sprint`.
pub async fn start(call: Call<'_>) -> Answer<ModeReply> {
    let cx = call.cx;
    call.player.register(cx)?;
    // This is also refused if the score could not be kept.
    let count = CountSprint { player: call.player.account.id, at: cx.now.wall };
    let turn = call.player.decide(cx, count).await?;
    // The clock is read again, because the database has been waited for since the line arrived.
    let began = cx.services.clock.now().steady;
    let limit = cx.services.modes.sprint.time();
    let (first, _guard) = deal(cx, call.player, turn, 0);
    call.activity.begin(first, cx.now);
    let sprint = Sprint {
        turn,
        solved: 0,
        began,
        ends: began + limit,
        moves: 0,
        time: Duration::ZERO,
        _guard,
    };
    call.activity.enter(cx, Box::new(sprint));
    Ok(SprintReply::Started(call.view(), limit).into())
}

/// Resumes a sprint that was held for the player. Returns `None` if its time is up.
pub fn resume(
    cx: Context<'_>,
    activity: &mut Activity,
    held: HeldSprint,
    stored: Option<&StoredGame>,
) -> Option<()> {
    let HeldSprint { turn, solved, began, ends, moves, time, board, made, game } = held;
    let now = cx.services.clock.now();
    let level = Level::of_dealt(Dealer::Sprint, &board).filter(|_| now.wall < ends)?;
    let began = now.steady.checked_sub(now.wall.since(began))?;
    let ends = now.steady + ends.since(now.wall);
    let _guard = cx.services.presence.guard(board.group);
    activity.begin(Playthrough::dealt(game, level, stored).having_made(made), now);
    activity.enter(cx, Box::new(Sprint { turn, solved, began, ends, moves, time, _guard }));
    Some(())
}

impl Mode for Sprint {
    fn permits(&self, _: Need) -> Result<(), Refusal> {
        Err(SprintUnderWay.into())
    }

    fn scene(&self, now: Now) -> Option<Arc<dyn Scene>> {
        Some(Arc::new(SprintScene { solved: self.solved, left: self.left(now) }))
    }

    fn win<'a>(mut self: Box<Self>, call: Call<'a>, time: Duration) -> BoxFuture<'a, ModeReply> {
        let (cx, solved) = (call.cx, call.view());
        self.solved += 1;
        self.moves = self.moves.saturating_add(call.activity.play.made().moves);
        self.time = cx.now.steady - self.began;
        let (following, guard) = deal(cx, call.player, self.turn, self.solved);
        self._guard = guard;
        call.activity.swap(following, cx.now);
        call.activity.enter(cx, self);
        let mut next = Box::new(call.view());
        call.activity.annotate(&mut next, cx);
        Box::pin(future::ready(SprintReply::Solved { game: solved, time, next }.into()))
    }

    fn give_up<'a>(self: Box<Self>, call: Call<'a>) -> BoxFuture<'a, ModeReply> {
        self.time_out(call.cx, call.player, call.activity);
        Box::pin(future::ready(SprintReply::Stopped(call.view()).into()))
    }

    /// Records the sprint as it stands. It is also held for the player to go on with, if their client
    /// reconnects by itself or if it is the server that is stopping.
    fn suspend(self: Box<Self>, cx: Context<'_>, player: &Player, activity: &mut Activity) {
        let is_awaited = player.reconnects_automatically() || cx.services.presence.is_closing();
        let held = self.hold(cx, &activity.play).filter(|_| is_awaited);
        self.time_out(cx, player, activity);
        if let Some(held) = held {
            let hold = player.fenced(HoldSprint(player.account.id, held));
            let _ = cx.services.store.submit(Quota::Departures, hold);
        }
    }

    fn deadline(&self) -> Option<Instant> {
        Some(self.ends)
    }

    /// Ends the sprint. Its last board stays the current game, so that a late move changes no other game.
    fn time_out(self: Box<Self>, cx: Context<'_>, player: &Player, activity: &mut Activity) {
        activity.play.end();
        self.record(cx, &player.account);
    }
}

impl Sprint {
    fn left(&self, now: Now) -> Duration {
        self.ends.saturating_duration_since(now.steady.max(self.began))
    }

    /// Returns what another session needs in order to go on from `play`.
    fn hold(&self, cx: Context<'_>, play: &Playthrough) -> Option<HeldSprint> {
        let Counts { moves, steps } = play.level.optimum.counts();
        let (optimum, group) = (Counts { moves: moves?, steps: steps? }, play.level.known_group()?);
        Some(HeldSprint {
            turn: self.turn,
            solved: self.solved,
            began: cx.now.wall - (cx.now.steady - self.began),
            ends: cx.now.wall + self.left(cx.now),
            moves: self.moves,
            time: self.time,
            board: DealtBoard { game: play.level.stored_start().to_string(), optimum, group },
            game: play.id,
            made: play.made(),
        })
    }

    /// Records the score. The player is told once it is on disk, so that they find it in the table.
    fn record(&self, cx: Context<'_>, account: &Account) {
        let (solved, is_named) = (self.solved, account.is_named);
        let is_too_fast = cx.services.fair_play.is_too_fast(self.moves, self.time);
        let score = SprintScore { solved, at: cx.now.wall };
        let record =
            RecordSprint { player: account.id, score, week: cx.now.day().week(), is_too_fast };
        let receipt =
            (solved > 0).then(|| cx.services.store.submit(Quota::Player(account.id), record));
        let mailbox = Arc::clone(cx.mailbox);
        tokio::spawn(async move {
            let bests = match receipt {
                Some(Ok(receipt)) => receipt.outcome().await.ok(),
                Some(Err(_)) | None => None,
            };
            let result = SprintOver { solved, bests, is_too_fast, is_named };
            mailbox.post(Arc::new(result.into()));
        });
    }
}

/// Deals the board that follows `solved` others in the player's sprint number `turn`.
fn deal(cx: Context<'_>, player: &Player, turn: u32, solved: u32) -> (Playthrough, Guard) {
    let (length, seed) = (SprintScore::next_length(solved), player.account.id.0.cast_unsigned());
    // The longest boards follow one another, so each sprint has a stretch of them to itself.
    let is_longest = length.get() >= Deck::LONGEST_USUAL;
    let turn = if is_longest { turn.wrapping_mul(256).wrapping_add(solved) } else { turn };
    let Card { layout, optimum, group, .. } =
        Deck::get().deal_in_turn(length, seed, turn, &mut rand::rng());
    (
        Playthrough::new(Level::dealt(Dealer::Sprint, layout, optimum, group)),
        cx.services.presence.guard(group),
    )
}
