//! Stores games that enter no ranking, and deletes old ones.

use tracing::error;

use crate::model::{Epoch, PlayerId, StoredGame};
use crate::store::games::{self, FREE_PLAY, GameRow, PLAYED};
use crate::store::{Intent, Scope, StoreError, Transaction};

/// How many of a player's latest games are kept, beside those that are always kept.
pub const MAX_GAMES: u32 = 1000;

/// Stores a game. Queue it as a [`Fenced`](super::Fenced) intent: the writer then tries to store it together
/// with others, and applies it by itself only if that does not work.
pub struct KeepGame {
    pub player: PlayerId,
    pub game: StoredGame,
}

impl KeepGame {
    pub fn row(&self, epoch: Epoch) -> GameRow<'_> {
        GameRow { player: self.player, epoch, game: &self.game, slot: None }
    }
}

impl Intent for KeepGame {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        games::write(transaction.db, self.row(Epoch::ANY)).await.map(drop)
    }

    fn log_loss(&self) {
        let StoredGame { start, history, .. } = &self.game;
        error!(player = self.player.0, start = &**start, history, "unwritten game");
    }
}

/// Deletes a player's games beyond the latest [`MAX_GAMES`], and the levels that they opened without
/// moving. Saves and ranked bests are always kept. So are the shortest win on each level, even if it was
/// assisted, and the latest unfinished game on each layout.
pub struct PruneGames(pub PlayerId);

impl Intent for PruneGames {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let old = format!(
            "DELETE FROM games WHERE {PLAYED} AND played_at < \
             (SELECT played_at FROM games WHERE {PLAYED} ORDER BY played_at DESC LIMIT 1 OFFSET $2) \
             AND id NOT IN (SELECT game FROM results WHERE player = $1) \
             AND played_at NOT IN (SELECT played_at FROM (SELECT played_at, ROW_NUMBER() OVER \
             (PARTITION BY board, kind, state = 'solved' \
             ORDER BY CASE state WHEN 'solved' THEN moves END, played_at DESC) AS place \
             FROM games WHERE {PLAYED} AND {FREE_PLAY} AND (state <> 'solved' OR kind = 'listed')) \
             AS placed WHERE place = 1)"
        );
        transaction.execute(games::about(self.0, old).bind(i64::from(MAX_GAMES) - 1)).await?;
        let unplayed = format!(
            "DELETE FROM games WHERE player = $1 AND slot IS NULL AND moves = 0 AND played_at < \
             (SELECT MAX(played_at) FROM games WHERE player = $1 AND slot IS NULL AND {FREE_PLAY})"
        );
        transaction.execute(games::about(self.0, unplayed)).await.map(drop)
    }
}
