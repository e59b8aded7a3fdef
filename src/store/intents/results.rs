//! Wins.

use sqlx::Row as _;
use tracing::error;

use super::{Intent, Transaction, sql};
use crate::clock::Timestamp;
use crate::formats;
use crate::model::{
    Account, Best, ContestResult, FairPlay, League, LevelKey, PlayerId, RankingId, ResultRow,
};
use crate::puzzle::{Family, Metric};
use crate::store::{Change, StoreError, rows};

/// Records a win in each count in which it is the player's best.
pub struct RecordWin {
    pub account: Account,
    pub level: LevelKey,
    pub family: Family,
    /// As a one-line grid, unless the level is known to have results.
    pub layout: Option<String>,
    pub begun: Timestamp,
    pub best: Best,
    /// In stored notation.
    pub history: String,
}

pub enum Verdict {
    Ranked,
    /// The name has had this help, through another session.
    Assisted(FairPlay),
}

impl Intent for RecordWin {
    type Outcome = Verdict;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Verdict, StoreError> {
        let player = self.account.id;
        if self.account.is_named {
            let fair_play = transaction.fair_play(player).await?;
            if fair_play.is_spoiled(self.family, self.best.at) {
                return Ok(Verdict::Assisted(fair_play));
            }
        }
        transaction.ensure_player_row(player).await?;
        if let Some(layout) = &self.layout {
            let query = sql!(
                "INSERT INTO boards (id, layout) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                self.level.to_string(),
                layout
            );
            transaction.execute(query).await?;
        }
        for metric in Metric::BOTH {
            let ranking = RankingId { level: self.level, metric };
            let row = ResultRow { player, ranking, best: self.best };
            transaction.record_if_better(row, &self.history).await?;
        }
        transaction.enter_contests(player, self.level, self.begun, self.best).await?;
        Ok(Verdict::Ranked)
    }

    fn log_loss(&self) {
        let Self { account, level, best: Best { counts, .. }, history, .. } = self;
        error!(
            player = account.id.0,
            name = %account.name,
            board = %level,
            moves = counts.moves,
            steps = counts.steps,
            history,
            "unwritten win"
        );
    }
}

/// Deletes a player's results on one level or on all, in contests too, and counts them.
pub struct RemoveResults {
    pub player: PlayerId,
    pub level: Option<LevelKey>,
}

impl Intent for RemoveResults {
    type Outcome = usize;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<usize, StoreError> {
        let query = sql!(
            "DELETE FROM results WHERE player = $1 AND board = COALESCE($2, board) \
             RETURNING player, board, metric, moves, steps, millis, achieved_at",
            self.player.0,
            self.level.map(|level| level.to_string()),
        );
        let removed = transaction.fetch(query, rows::result).await?;
        transaction.announce_removal(&removed);
        let entered = transaction.withdraw_from_contests(self.player, self.level).await?;
        Ok(removed.len() + entered.len())
    }
}

impl Transaction<'_> {
    /// Keeps `row` if it beats the player's own, or equals it and is older.
    async fn record_if_better(&mut self, row: ResultRow, history: &str) -> Result<(), StoreError> {
        let ResultRow { player, ranking: RankingId { level, metric }, best } = row;
        let query = sql!(
            "INSERT INTO results (player, board, metric, moves, steps, millis, achieved_at, history) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (player, board, metric) DO UPDATE \
             SET moves = $4, steps = $5, millis = $6, achieved_at = $7, history = $8 \
             WHERE ($9, $7) < (CASE $3 WHEN 'moves' THEN results.moves ELSE results.steps END, \
                               results.achieved_at)",
            player.0,
            level.to_string(),
            metric.word(),
            i64::from(best.counts.moves),
            i64::from(best.counts.steps),
            best.millis,
            best.at.0,
            history,
            i64::from(best.counts[metric]),
        );
        if self.execute(query).await? {
            self.changes.push(Change::Result(row));
        }
        Ok(())
    }

    /// Gives `owner` each of a guest's results that beats their own, and deletes the guest. It counts
    /// the wins that are struck out instead, as the name had already been shown the way.
    pub(super) async fn adopt_results(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<usize, StoreError> {
        // Most who log in have only just connected.
        if self.player(guest).await?.is_none() {
            return Ok(0);
        }
        let query = sql!(
            "DELETE FROM results WHERE player = $1 \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, history",
            guest.0
        );
        let read = |row: &rows::Row| Ok((rows::result(row)?, row.try_get::<String, _>(7)?));
        let mut struck = 0;
        for (row, history) in self.fetch(query, read).await? {
            if self.was_spoiled(row.ranking.level, row.best, fair_play).await? {
                struck += usize::from(row.ranking.metric == Metric::Moves);
            } else {
                self.record_if_better(ResultRow { player: owner, ..row }, &history).await?;
            }
        }
        for result in self.withdraw_from_contests(guest, None).await? {
            if !self.was_spoiled(result.board, result.best, fair_play).await? {
                self.enter_if_better(ContestResult { player: owner, ..result }).await?;
            }
        }
        let own = self.league(owner).await?;
        for (from, to) in [(League::People, own), (League::Programs, League::Programs)] {
            self.move_scores((guest, from), (owner, to)).await?;
        }
        self.delete_player(guest).await?;
        Ok(struck)
    }

    async fn was_spoiled(
        &mut self,
        level: LevelKey,
        win: Best,
        fair_play: &FairPlay,
    ) -> Result<bool, StoreError> {
        let query = sql!("SELECT layout FROM boards WHERE id = $1", level.to_string());
        let documents = self.fetch(query, |row| Ok(formats::read(row.try_get(0)?).ok())).await?;
        let mut families = documents.into_iter().flatten().map(|document| document.layout.family());
        Ok(families.any(|family| fair_play.was_spoiled_before(family, win.at)))
    }

    pub(super) fn announce_removal(&mut self, removed: &[ResultRow]) {
        self.changes.extend(removed.iter().map(|row| Change::ResultGone(row.player, row.ranking)));
    }
}
