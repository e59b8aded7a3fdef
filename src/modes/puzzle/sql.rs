//! Storing puzzle ratings.

use super::PuzzleStake;
use super::rating::PuzzleRating;
use crate::clock::Timestamp;
use crate::model::{DealtBoard, League, PlayerId, RatingChange};
use crate::modes::attempt::{Attempt, Run, Stake};
use crate::modes::league;
use crate::modes::storage::ModeChange;
use crate::store::rows::Columns;
use crate::store::{self, Database, Intent, StoreError, Transaction, sql};

/// Deletes a player's puzzle ratings in both leagues. The outcome is how many there were.
pub struct RemoveRatings(pub PlayerId);

impl Intent for RemoveRatings {
    type Outcome = usize;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<usize, StoreError> {
        let (player, before) = (self.0, transaction.changes.len());
        // An open puzzle holds the rating from before it, and would bring that back.
        if let Some(Attempt { stake: Stake::Puzzle(_), .. }) =
            transaction.current_attempt(player).await?
        {
            transaction.execute(sql!("DELETE FROM attempts WHERE player = $1", player.0)).await?;
        }
        for league in League::BOTH {
            transaction.keep_puzzle_rating(player, league, None).await?;
        }
        Ok(transaction.changes.len() - before)
    }
}

impl Transaction<'_> {
    /// Rates a `run` on `board`, or with no run a loss. A person's run that is too fast is rated among the
    /// programs.
    pub async fn rate_puzzle(
        &mut self,
        player: PlayerId,
        stake: &PuzzleStake,
        board: &DealtBoard,
        run: Option<Run>,
        at: Timestamp,
    ) -> Result<RatingChange, StoreError> {
        let PuzzleStake { difficulty, mut league, mut before, .. } = *stake;
        let (optimum, moves) = (board.optimum.moves, run.map(|run| run.moves));
        let rated = |old: PuzzleRating| old.after(difficulty, optimum, moves, at);
        if league == League::People && run.is_some_and(|run| run.is_too_fast) {
            // A drop in rating still stands, or pasting in idle moves would be a way to escape one.
            let own = before.map(|old| std::cmp::min_by_key(old, rated(old), |own| own.rating));
            self.keep_puzzle_rating(player, league, own).await?;
            league = League::Programs;
            before = self.puzzle_rating(player, league).await?;
        }
        let before = before.unwrap_or(PuzzleRating::newcomer(at));
        let after = rated(before);
        self.keep_puzzle_rating(player, league, Some(after)).await?;
        Ok(RatingChange { before: before.shown(), after: after.shown() })
    }

    /// Moves a rating to another player or league, unless there is one there already.
    pub async fn move_puzzle_rating(
        &mut self,
        (from, from_league): (PlayerId, League),
        (to, to_league): (PlayerId, League),
    ) -> Result<(), StoreError> {
        if let Some(rating) = self.puzzle_rating(from, from_league).await? {
            if self.puzzle_rating(to, to_league).await?.is_none() {
                self.move_rating_history((from, from_league), (to, to_league)).await?;
                self.keep_puzzle_rating(to, to_league, Some(rating)).await?;
            }
            self.keep_puzzle_rating(from, from_league, None).await?;
        }
        Ok(())
    }

    pub async fn puzzle_rating(
        &mut self,
        player: PlayerId,
        league: League,
    ) -> Result<Option<PuzzleRating>, StoreError> {
        let query = sql!(
            "SELECT player, league, rating, deviation, puzzles, rated_at FROM puzzle_ratings \
             WHERE player = $1 AND league = $2",
            player.0,
            league.word()
        );
        Ok(self.fetch(query, from_row).await?.pop().map(|(.., rating)| rating))
    }

    /// Stores a player's rating, or deletes it if `rating` is `None`.
    pub async fn keep_puzzle_rating(
        &mut self,
        player: PlayerId,
        league: League,
        rating: Option<PuzzleRating>,
    ) -> Result<(), StoreError> {
        let query = match rating {
            None => sql!(
                "DELETE FROM puzzle_ratings WHERE player = $1 AND league = $2",
                player.0,
                league.word()
            ),
            Some(PuzzleRating { rating, deviation, puzzles, at }) => sql!(
                "INSERT INTO puzzle_ratings (player, league, rating, deviation, puzzles, rated_at) \
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player, league) DO UPDATE \
                 SET rating = $3, deviation = $4, puzzles = $5, rated_at = $6",
                player.0,
                league.word(),
                rating,
                deviation,
                i64::from(puzzles),
                at.0
            ),
        };
        if self.execute(query).await? {
            self.end_rating_history_at(player, league, rating).await?;
            self.changes.push(ModeChange::PuzzleRating(player, league, rating).into());
        }
        Ok(())
    }
}

/// Reads every player's puzzle ratings.
pub async fn load(database: &Database) -> Result<Vec<ModeChange>, StoreError> {
    let query = "SELECT player, league, rating, deviation, puzzles, rated_at FROM puzzle_ratings";
    store::scan(database, query, |row| {
        let (player, league, rating) = from_row(row)?;
        Ok(Some(ModeChange::PuzzleRating(player, league, Some(rating))))
    })
    .await
}

/// Reads the columns `player, league, rating, deviation, puzzles, rated_at`.
fn from_row(row: &(impl Columns + ?Sized)) -> Result<(PlayerId, League, PuzzleRating), StoreError> {
    let rating = PuzzleRating {
        rating: row.integer(2)?,
        deviation: row.integer(3)?,
        puzzles: row.count(4)?,
        at: Timestamp(row.integer(5)?),
    };
    Ok((PlayerId(row.integer(0)?), league::from_word(row.text(1)?)?, rating))
}
