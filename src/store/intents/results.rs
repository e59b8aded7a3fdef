//! Records and removes results.

use tracing::error;

use crate::formats;
use crate::model::{
    Account, Best, Epoch, FairPlay, GameId, GameKind, LevelKey, PlayerId, RankingId, ResultRow,
    StoredGame,
};
use crate::modes;
use crate::puzzle::{Family, Metric};
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::games::{self, GameRow, Lookup};
use crate::store::transaction::{Intent, Transaction};
use crate::store::{rows, sql};

/// Stores a won game, and makes it the player's result in each metric in which it is their best.
pub struct RecordWin {
    pub account: Account,
    pub family: Family,
    pub best: Best,
    pub game: StoredGame,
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
                let mut game = self.game.clone();
                game.summary.is_assisted = true;
                transaction.keep_won_game(player, &game).await?;
                return Ok(Verdict::Assisted(fair_play));
            }
        }
        transaction.ensure_player_row(player).await?;
        let (game, level) =
            (transaction.keep_won_game(player, &self.game).await?, self.game.summary.board);
        for _ in 0..transaction.record_if_better(player, level, self.best, game).await? {
            transaction.note_row(0);
        }
        modes::record_win(transaction, player, level, self.game.begun, self.best).await?;
        Ok(Verdict::Ranked)
    }

    fn log_loss(&self) {
        let Self { account, best: Best { counts, .. }, game, .. } = self;
        error!(
            player = account.id.0, name = %account.name, board = %game.summary.board, moves = counts.moves,
            steps = counts.steps, history = game.history, "unwritten win"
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
    /// Stores a won game, and returns its id. If the player has won the same game with other moves in another
    /// session, this one is stored under a new id.
    async fn keep_won_game(
        &mut self,
        player: PlayerId,
        game: &StoredGame,
    ) -> Result<GameId, StoreError> {
        let row = GameRow { player, epoch: Epoch::ANY, game, slot: None };
        if games::write(self.db, row).await? {
            return Ok(game.summary.id);
        }
        let mut twin = game.clone();
        twin.summary.id = GameId::derived_from(game.summary.id.0 ^ game.summary.played.0);
        games::write(self.db, GameRow { game: &twin, ..row }).await.map(|_| twin.summary.id)
    }

    /// Makes `game` the player's result in each metric in which it beats their own, or equals it and is older.
    /// Returns in how many it did.
    pub async fn record_if_better(
        &mut self,
        player: PlayerId,
        level: LevelKey,
        best: Best,
        game: GameId,
    ) -> Result<usize, StoreError> {
        let query = sql!(
            "INSERT INTO results (player, board, metric, moves, steps, millis, achieved_at, game) \
             VALUES ($1, $2, 'moves', $3, $4, $5, $6, $7), ($1, $2, 'steps', $3, $4, $5, $6, $7) \
             ON CONFLICT (player, board, metric) DO UPDATE \
             SET moves = $3, steps = $4, millis = $5, achieved_at = $6, game = $7 \
             WHERE CASE results.metric WHEN 'moves' THEN ($3, $6) < (results.moves, results.achieved_at) \
             ELSE ($4, $6) < (results.steps, results.achieved_at) END",
            player.0,
            level.to_string(),
            i64::from(best.counts.moves),
            i64::from(best.counts.steps),
            best.millis,
            best.at.0,
            game.0,
        );
        let result = |metric| ResultRow { player, ranking: RankingId { level, metric }, best };
        // Rows that come back cost more than the write, and the count usually says which were written.
        let improved = match query.execute(&mut *self.db).await?.rows_affected() {
            0 => Vec::new(),
            2 => Metric::BOTH.map(result).into(),
            _ => {
                let query = sql!(
                    "SELECT player, board, metric, moves, steps, millis, achieved_at FROM results \
                     WHERE player = $1 AND board = $2 AND game = $3",
                    player.0,
                    level.to_string(),
                    game.0
                );
                self.fetch(query, rows::result).await?
            }
        };
        self.changes.extend(improved.iter().copied().map(Change::Result));
        Ok(improved.len())
    }

    /// Returns whether `win` came after help that `fair_play` still holds against its level. The level's layout
    /// is read from a game that `player` has won on it.
    pub async fn was_assisted(
        &mut self,
        player: PlayerId,
        level: LevelKey,
        win: Best,
        fair_play: &FairPlay,
    ) -> Result<bool, StoreError> {
        if fair_play.records().is_empty() {
            return Ok(false);
        }
        let game = games::find(self.db, player, &Lookup::Solved(level, GameKind::Listed)).await?;
        let document = game.and_then(|game| formats::read(&game.start).ok());
        Ok(document
            .is_some_and(|document| fair_play.had_penalty_at(document.layout.family(), win.at)))
    }

    pub(super) fn announce_removal(&mut self, removed: &[ResultRow]) {
        self.changes.extend(removed.iter().map(|row| Change::ResultGone(row.player, row.ranking)));
    }
}
