//! Records and removes results.

use sqlx::Row as _;
use tracing::error;

use crate::clock::Timestamp;
use crate::formats;
use crate::model::{Account, Best, FairPlay, LevelKey, PlayerId, RankingId, ResultRow};
use crate::modes;
use crate::puzzle::{Family, Metric};
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::transaction::{Intent, Transaction};
use crate::store::{rows, sql};

/// Records a win in each metric in which it is the player's best.
pub struct RecordWin {
    pub account: Account,
    pub level: LevelKey,
    pub family: Family,
    /// The layout as a one-line grid, or `None` if the level is known to have results already.
    pub layout: Option<String>,
    pub begun: Timestamp,
    pub best: Best,
    /// The game's steps, in stored notation.
    pub history: String,
}

/// Whether a win was ranked.
pub enum Verdict {
    Ranked,
    /// The win is not ranked, as the player had this help in another session.
    Assisted(FairPlay),
}

impl Intent for RecordWin {
    type Outcome = Verdict;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Verdict, StoreError> {
        let player = self.account.id;
        if self.account.is_named {
            let fair_play = transaction.fair_play(player).await?;
            if fair_play.has_penalty(self.family, self.best.at) {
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
            if transaction.record_if_better(row, &self.history).await? {
                transaction.note_row(self.history.len());
            }
        }
        modes::record_win(transaction, player, self.level, self.begun, self.best).await?;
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

/// Deletes a player's results on one level or on all, including those that modes hold. The outcome is how
/// many were deleted.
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
        Ok(removed.len() + modes::remove_results(transaction, self.player, self.level).await?)
    }
}

impl Transaction<'_> {
    /// Keeps `row` if it beats the player's own result, or equals it and is older. Returns whether it did.
    pub async fn record_if_better(
        &mut self,
        row: ResultRow,
        history: &str,
    ) -> Result<bool, StoreError> {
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
        let is_better = self.execute(query).await?;
        self.changes.extend(is_better.then_some(Change::Result(row)));
        Ok(is_better)
    }

    /// Returns whether `win` came after help that `fair_play` still holds against its level.
    pub async fn was_assisted(
        &mut self,
        level: LevelKey,
        win: Best,
        fair_play: &FairPlay,
    ) -> Result<bool, StoreError> {
        let query = sql!("SELECT layout FROM boards WHERE id = $1", level.to_string());
        let documents = self.fetch(query, |row| Ok(formats::read(row.try_get(0)?).ok())).await?;
        let mut families = documents.into_iter().flatten().map(|document| document.layout.family());
        Ok(families.any(|family| fair_play.had_penalty_at(family, win.at)))
    }

    pub(super) fn announce_removal(&mut self, removed: &[ResultRow]) {
        self.changes.extend(removed.iter().map(|row| Change::ResultGone(row.player, row.ranking)));
    }
}
