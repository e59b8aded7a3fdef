//! The actor that takes wins and owns the rankings, and the handle by which sessions reach it.
//!
//! The actor hands each win to the store and never waits for the disk: the winner waits, on a receipt.
//! The rankings change only by following the store's feed, whichever server wrote. The store publishes a
//! change before it returns the outcome, and the actor reads the feed before it serves a request, so a
//! player always sees their own write.

mod actor;
mod histogram;
mod leagues;
mod placing;
mod player;
mod ranking;
mod rankings;
mod scope;
mod standings;
mod stats;
mod table;

pub use actor::Win;
pub use histogram::Histogram;
pub use leagues::{LeagueEntry, LeagueTables};
pub use placing::{Placing, TimesToBeat};
pub use player::Players;
pub use ranking::{RankKey, Ranking};
pub use rankings::Rankings;
pub use scope::Scope;
pub use standings::{Points, Score};
pub use stats::Stats;
pub use table::{PAGE_ROWS, Row, Table};

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use crate::catalog::{Pack, Snapshot};
use crate::model::{Best, FairPlay, LevelKey, PlayerId, RankingId};
use crate::puzzle::Counts;
use crate::store::intents::Verdict;
use crate::store::{Contents, Store, Update, WriteError};
use actor::{Actor, Request};
use rankings::Census;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the leaderboard has stopped")]
pub struct Stopped;

/// What became of a win that was passed to [`Leaderboard::record`].
pub enum Recorded {
    /// The win is on disk, and in the rankings.
    Durably(Counts<Placing>, TimesToBeat),
    /// The win is queued, and will have these placings unless others get ahead.
    NotYet(Counts<Placing>, TimesToBeat),
    /// The win is not ranked: the database has help records that the session did not know of.
    Assisted(FairPlay),
    /// The win is not ranked, as the player has had their attempt at this daily.
    Repeated,
    Never(WriteError),
}

#[derive(Clone)]
pub struct Leaderboard {
    requests: mpsc::Sender<Request>,
}

impl Leaderboard {
    /// Returns the handle, and the actor's task, which runs until every handle is dropped.
    pub fn new(
        store: Store,
        contents: Contents,
        updates: mpsc::Receiver<Update>,
        snapshot: &Arc<Snapshot>,
    ) -> (Self, impl Future<Output = ()> + use<>) {
        let (actor, requests) = Actor::new(store, contents, updates, snapshot);
        (Self { requests }, actor.run())
    }

    pub async fn record(&self, win: Win) -> Result<Recorded, Stopped> {
        let (player, level, best) =
            (win.intent.account.id, win.intent.game.summary.board, win.intent.best);
        let scope = win.scope.clone();
        let (hoped, times, receipt) = self.call(|actor| actor.take(win)).await?;
        let verdict = match receipt {
            Ok(receipt) => receipt.outcome().await,
            Err(error) => Err(error),
        };
        Ok(match verdict {
            Ok(Verdict::Ranked) => {
                let placings =
                    self.call(move |actor| actor.rankings.placings(player, level, best, &scope));
                let placings = placings.await?;
                Recorded::Durably(
                    Counts::from_fn(|metric| placings[metric].confirming(hoped[metric])),
                    times,
                )
            }
            Ok(Verdict::Assisted(fair_play)) => Recorded::Assisted(fair_play),
            Ok(Verdict::Repeated) => Recorded::Repeated,
            Ok(Verdict::Ownerless) => Recorded::Never(WriteError::Rejected),
            Err(WriteError::Waiting) => Recorded::NotYet(hoped, times),
            Err(error) => Recorded::Never(error),
        })
    }

    pub async fn top(
        &self,
        ranking: RankingId,
        page: usize,
        scope: Scope,
    ) -> Result<Table<Best>, Stopped> {
        self.query(move |rankings| rankings.top(ranking, page, &scope)).await
    }

    pub async fn histogram(
        &self,
        ranking: RankingId,
        optimum: Option<u32>,
    ) -> Result<Histogram, Stopped> {
        self.query(move |rankings| rankings.histogram(ranking, optimum)).await
    }

    /// Returns each level's best result by moves, and how many players have a result there.
    pub async fn leaders(
        &self,
        levels: Vec<Option<LevelKey>>,
    ) -> Result<Vec<Option<(Row<Best>, usize)>>, Stopped> {
        self.call(|actor| levels.into_iter().map(|level| actor.rankings.leader(level?)).collect())
            .await
    }

    /// Returns a page of the points table for `pack`, or for all the snapshot's levels.
    pub async fn top_points(
        &self,
        snapshot: Arc<Snapshot>,
        pack: Option<Arc<Pack>>,
        page: usize,
        scope: Scope,
    ) -> Result<Table<Score>, Stopped> {
        self.call(move |actor| actor.rankings.top_points(&snapshot, pack.as_deref(), page, &scope))
            .await
    }

    pub async fn stats(
        &self,
        snapshot: Arc<Snapshot>,
        player: PlayerId,
        scope: Scope,
    ) -> Result<Stats, Stopped> {
        self.call(move |actor| actor.rankings.stats(&snapshot, player, &scope)).await
    }

    /// Returns the player's fewest moves on each level that they have solved.
    pub async fn fewest_moves(&self, player: PlayerId) -> Result<HashMap<LevelKey, u32>, Stopped> {
        self.query(move |rankings| rankings.fewest_moves(player)).await
    }

    pub async fn census(&self) -> Result<Census, Stopped> {
        self.query(Rankings::census).await
    }

    /// Answers a question about the rankings, in the actor's task.
    pub async fn query<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Rankings) -> T + Send + 'static,
    ) -> Result<T, Stopped> {
        self.call(|actor| question(&actor.rankings)).await
    }

    #[cfg(test)]
    pub async fn make_the_actor_panic(&self) -> Result<(), Stopped> {
        self.call(|_| panic!("a panic that the test asked for")).await
    }

    /// Runs `request` in the actor's task.
    async fn call<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Actor) -> T + Send + 'static,
    ) -> Result<T, Stopped> {
        let (reply, answer) = oneshot::channel();
        let request = Box::new(move |actor: &mut Actor| drop(reply.send(request(actor))));
        self.requests.send(request).await.map_err(|_| Stopped)?;
        answer.await.map_err(|_| Stopped)
    }
}
