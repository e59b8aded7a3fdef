//! One attempt at a board that nobody has seen, which is how rated puzzles and challenges are played.
//!
//! An attempt is a database row from before its board is shown until it is settled. So it can be neither
//! dodged nor settled twice, and its board is guarded on every server. A player has one at a time.

mod reply;
pub mod sql;

pub use reply::Ending;

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::Dealer;
use super::challenge::{Acceptance, Challenge, ChallengeReply, Trace};
use super::puzzle::{PuzzleReply, PuzzleStake};
use super::reply::ModeReply;
use crate::catalog::Level;
use crate::clock::{self, DAY, Now, Timestamp};
use crate::model::{DealtBoard, Epoch, GameId, StoredGame};
use crate::render::Scene;
use crate::session::{
    Activity, Answer, Call, Context, Mode, Need, Player, Playthrough, Refusal, Services,
};
use crate::solver::Card;
use crate::store::intents::Fenced;
use crate::store::{AccessError, Quota, Scope, StoreError};
use reply::AttemptUnderWay;
use sql::{CloseAttempt, Closed, KeepAttempt, OpenAttempt};

/// An attempt, in the form in which it is stored as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    /// The id of the attempt, and of its game.
    pub id: GameId,
    pub stake: Stake,
    pub board: DealtBoard,
    pub dealt_at: Timestamp,
    pub trace: Trace,
    /// The game so far, if the attempt has just been read from the database to be resumed.
    #[serde(skip)]
    pub game: Option<Box<StoredGame>>,
}

impl Attempt {
    /// An attempt that is left for this long is lost.
    pub const LIFE: Duration = DAY;

    pub fn new(id: GameId, stake: Stake, board: DealtBoard, dealt_at: Timestamp) -> Self {
        Self { id, stake, board, dealt_at, trace: Trace::default(), game: None }
    }

    /// Makes the attempt the player's current game.
    pub fn enter(mut self, cx: Context<'_>, activity: &mut Activity) -> Result<(), StoreError> {
        let dealer = match self.stake {
            Stake::Puzzle(_) => Dealer::Puzzle,
            Stake::Challenge(_) | Stake::Acceptance(_) => Dealer::Challenge,
        };
        let level =
            Level::of_dealt(dealer, &self.board).ok_or(StoreError::Malformed("attempts"))?;
        activity.begin(Playthrough::dealt(self.id, level, self.game.take().as_deref()), cx.now);
        activity.enter(cx, Box::new(self));
        Ok(())
    }

    /// Enters an attempt that the database has just opened or resumed, and returns the reply with its board.
    pub fn begin(self, call: Call<'_>) -> Answer<ModeReply> {
        let stake = self.stake.clone();
        self.enter(call.cx, call.activity)?;
        let game = call.view();
        Ok(match stake {
            Stake::Puzzle(stake) => {
                PuzzleReply::Dealt { game, scene: stake.scene(call.cx.now), is_again: false }.into()
            }
            Stake::Challenge(Challenge { rival })
            | Stake::Acceptance(Acceptance { challenger: rival, .. }) => {
                ChallengeReply::Dealt(game, rival.name).into()
            }
        })
    }

    /// Closes the attempt in the database. Its board stays the current game, to be reviewed.
    async fn settle(self, call: Call<'_>, is_won: bool) -> ModeReply {
        let (cx, moves) = (call.cx, call.activity.play.made().moves);
        let Self { id, stake, dealt_at, trace, .. } = self;
        call.activity.play.end();
        call.player.queue_current_game(cx, call.activity);
        if let Stake::Challenge(Challenge { rival })
        | Stake::Acceptance(Acceptance { challenger: rival, .. }) = &stake
        {
            call.activity.rematch = Some(Box::new(Challenge { rival: rival.clone() }));
        }
        let time = cx.now.wall.since(dealt_at);
        let is_too_fast = is_won && cx.services.fair_play.is_too_fast(moves, time);
        let run = is_won.then_some(Run { moves, millis: clock::millis(time), is_too_fast });
        let player = call.player.account.id;
        let close =
            CloseAttempt { player, id, run, trace, at: cx.now.wall, scope: stake.scope(player) };
        let closed = store_ending(cx, call.player, close).await;

        let (time, is_durable) = (is_won.then_some(time), closed.is_some());
        let ending = Ending { game: call.view(), time, is_too_fast, is_durable };
        let is_named = call.player.account.is_named;
        match stake {
            Stake::Puzzle(_) => PuzzleReply::Ended {
                ending,
                rating: closed.and_then(|closed| closed.rating),
                is_named,
            }
            .into(),
            Stake::Challenge(Challenge { rival }) => {
                ChallengeReply::Ended(ending, Some(rival.name)).into()
            }
            Stake::Acceptance(_) => ChallengeReply::Ended(ending, None).into(),
        }
    }
}

/// The moves and time of an attempt that was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub moves: u32,
    /// The time from the deal to the win.
    pub millis: i64,
    /// Whether the run was faster than a person could play.
    pub is_too_fast: bool,
}

/// What an attempt is played for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stake {
    Puzzle(PuzzleStake),
    Challenge(Challenge),
    #[serde(rename = "answer")]
    Acceptance(Acceptance),
}

/// Deals `card` for `stake`. If the player has an attempt open already, they get that one instead.
pub async fn open(call: Call<'_>, stake: Stake, card: Card) -> Answer<ModeReply> {
    let attempt = Attempt::new(GameId::random(), stake, card.into(), call.cx.now.wall);
    let open = OpenAttempt { player: call.player.account.id, attempt };
    call.player.decide(call.cx, open).await??.begin(call)
}

/// Queues `close`, and delivers the messages that result. Returns `None` if it has not been stored yet.
async fn store_ending(cx: Context<'_>, player: &Player, close: CloseAttempt) -> Option<Closed> {
    // A win stands, whichever session it comes from. Only the latest session may give up.
    let epoch = if close.run.is_some() { Epoch::ANY } else { player.presence.epoch() };
    let close = cx.charged(Fenced { epoch, ..player.fenced(close) });
    // The quota needs no limit: each attempt ends once, and none can be opened while the disk is failing.
    let receipt = cx.services.store.submit(Quota::Departures, close).ok()?;
    let presence = cx.services.presence.clone();
    let deliver_late = move |closed: Option<Closed>| closed.unwrap_or_default().deliver(&presence);
    let closed = receipt.outcome_or(deliver_late).await.ok()??;
    closed.deliver(&cx.services.presence);
    Some(closed)
}

/// Closes, as lost, the attempts that have been left for [`Attempt::LIFE`].
pub async fn close_lapsed(services: &Services, now: Timestamp) -> Result<(), AccessError> {
    for (player, id) in services.store.lapsed_attempts(now - Attempt::LIFE).await? {
        services
            .store
            .decide(CloseAttempt::given_up(player, id, now, Scope::Everything))
            .await?
            .deliver(&services.presence);
    }
    Ok(())
}

impl Mode for Attempt {
    fn permits(&self, _: Need) -> Result<(), Refusal> {
        Err(AttemptUnderWay.into())
    }

    fn scene(&self, now: Now) -> Option<Arc<dyn Scene>> {
        Some(match &self.stake {
            Stake::Puzzle(stake) => Arc::new(stake.scene(now)),
            Stake::Challenge(challenge) => Arc::new(challenge.scene()),
            Stake::Acceptance(acceptance) => {
                Arc::new(acceptance.scene(now.wall.since(self.dealt_at)))
            }
        })
    }

    fn win<'a>(self: Box<Self>, call: Call<'a>, _: Duration) -> BoxFuture<'a, ModeReply> {
        Box::pin(self.settle(call, true))
    }

    fn give_up<'a>(self: Box<Self>, call: Call<'a>) -> BoxFuture<'a, ModeReply> {
        Box::pin(self.settle(call, false))
    }

    fn suspend(self: Box<Self>, cx: Context<'_>, player: &Player, _: &mut Activity) {
        let (store, id, at) = (&cx.services.store, player.account.id, cx.now.wall);
        if player.can_log_in_again() {
            let keep = KeepAttempt { player: id, attempt: *self, left_at: Some(at) };
            let _ = store.submit(Quota::Departures, player.fenced(keep));
        } else {
            // Nobody can come back to it, so its board need be guarded no longer.
            let close = CloseAttempt::given_up(id, self.id, at, self.stake.scope(id));
            let _ = store.submit(Quota::Departures, close);
        }
    }

    fn observe(&mut self, cx: Context<'_>, _: &Player, play: &Playthrough) {
        if let Stake::Challenge(_) = self.stake {
            self.trace.note(cx.now.wall.since(self.dealt_at), play.counts().moves, play.progress());
        }
    }

    fn autosave(&self, cx: Context<'_>, player: &Player) {
        // Only a challenger's trace changes while an attempt is played.
        if let Stake::Challenge(_) = self.stake {
            let id = player.account.id;
            let keep = KeepAttempt { player: id, attempt: self.clone(), left_at: None };
            let _ = cx.services.store.submit_lazily(Quota::Player(id), player.fenced(keep));
        }
    }

    fn time(&self, now: Now) -> Option<Duration> {
        Some(now.wall.since(self.dealt_at))
    }
}
