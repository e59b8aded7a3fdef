//! What is kept of a player's latest puzzles: which boards they had, and their rating after each.

use std::collections::HashSet;

use super::PuzzleRating;
use crate::model::{League, PlayerId};
use crate::solver::BoardKey;
use crate::store::rows::Columns as _;
use crate::store::{Store, StoreError, Transaction, sql};

/// How many of a player's puzzles are kept.
const KEPT: i64 = 1000;

impl Store {
    /// Returns how many puzzles a player has been dealt, and the boards of the latest.
    pub async fn puzzle_boards(
        &self,
        player: PlayerId,
    ) -> Result<(u32, HashSet<BoardKey>), StoreError> {
        let query = sql!("SELECT serial, board FROM puzzle_boards WHERE player = $1", player.0);
        let rows = self.all(query, |row| Ok((row.count(0)?, BoardKey(row.integer(1)?)))).await?;
        let dealt = rows.iter().map(|&(serial, _)| serial).max().unwrap_or(0);
        Ok((dealt, rows.into_iter().map(|(_, board)| board).collect()))
    }

    /// Returns a player's rating after each of their latest puzzles, oldest first.
    pub async fn puzzle_history(
        &self,
        player: PlayerId,
        league: League,
    ) -> Result<Vec<i64>, StoreError> {
        let query = sql!(
            "SELECT rating FROM puzzle_history WHERE player = $1 AND league = $2 ORDER BY puzzles",
            player.0,
            league.word()
        );
        self.all(query, |row| row.integer(0).map(PuzzleRating::on_scale)).await
    }
}

impl Transaction<'_> {
    pub async fn note_puzzle_board(
        &mut self,
        player: PlayerId,
        board: BoardKey,
    ) -> Result<(), StoreError> {
        let add = sql!(
            "INSERT INTO puzzle_boards (player, serial, board) \
             SELECT $1, COALESCE(MAX(serial), 0) + 1, $2 FROM puzzle_boards WHERE player = $1",
            player.0,
            board.0
        );
        self.execute(add).await?;
        let trim = sql!(
            "DELETE FROM puzzle_boards WHERE player = $1 \
             AND serial <= (SELECT MAX(serial) - $2 FROM puzzle_boards WHERE player = $1)",
            player.0,
            KEPT
        );
        if !self.execute(trim).await? {
            self.note_row(0);
        }
        Ok(())
    }

    /// Counts the boards that `guest` has had among the latest of `owner`.
    pub async fn adopt_puzzle_boards(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
    ) -> Result<(), StoreError> {
        let copy = sql!(
            "INSERT INTO puzzle_boards (player, serial, board) SELECT $2, ROW_NUMBER() OVER (ORDER BY serial) \
             + (SELECT COALESCE(MAX(serial), 0) FROM puzzle_boards WHERE player = $2), board \
             FROM puzzle_boards WHERE player = $1",
            guest.0,
            owner.0
        );
        self.execute(copy).await.map(drop)
    }

    /// Makes `rating` the last in a player's history. Later ones go, as a loss is undone for a player who comes back
    /// to their puzzle. With no rating, the whole history goes.
    pub(super) async fn end_rating_history_at(
        &mut self,
        player: PlayerId,
        league: League,
        rating: Option<PuzzleRating>,
    ) -> Result<(), StoreError> {
        let puzzles = rating.map_or(0, |rating| i64::from(rating.puzzles));
        let trim = sql!(
            "DELETE FROM puzzle_history WHERE player = $1 AND league = $2 AND (puzzles >= $3 OR puzzles <= $4)",
            player.0,
            league.word(),
            puzzles,
            puzzles - KEPT
        );
        self.execute(trim).await?;
        let Some(PuzzleRating { rating, .. }) = rating else { return Ok(()) };
        let add = sql!(
            "INSERT INTO puzzle_history (player, league, puzzles, rating) VALUES ($1, $2, $3, $4)",
            player.0,
            league.word(),
            puzzles,
            rating
        );
        self.execute(add).await.map(drop)
    }

    pub(super) async fn move_rating_history(
        &mut self,
        from: (PlayerId, League),
        to: (PlayerId, League),
    ) -> Result<(), StoreError> {
        let query = sql!(
            "UPDATE puzzle_history SET player = $3, league = $4 WHERE player = $1 AND league = $2",
            from.0.0,
            from.1.word(),
            to.0.0,
            to.1.word()
        );
        self.execute(query).await.map(drop)
    }
}
