//! Puzzle ratings and sprints, which are kept apart for people and for programs.

use tracing::error;

use super::{Intent, Transaction, json, sql};
use crate::model::{HeldSprint, League, PlayerId, PuzzleRating, SprintScore, Sprints};
use crate::store::{Change, StoreError, rows};

/// Its outcome is the player's bests, with this one among them.
pub struct RecordSprint {
    pub player: PlayerId,
    pub score: SprintScore,
    pub is_too_fast: bool,
}

impl Intent for RecordSprint {
    type Outcome = Sprints;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Sprints, StoreError> {
        let Self { player, score, is_too_fast } = *self;
        transaction.note_visit(player, None, score.at).await?;
        let league =
            if is_too_fast { League::Programs } else { transaction.league(player).await? };
        transaction.add_sprints(player, league, Sprints::only(score)).await
    }

    fn log_loss(&self) {
        error!(player = self.player.0, solved = self.score.solved, "unwritten sprint");
    }
}

/// Keeps a sprint for its player's next login.
pub struct HoldSprint(pub PlayerId, pub HeldSprint);

impl Intent for HoldSprint {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player, sprint) = self;
        let hold = sql!(
            "INSERT INTO held_sprints (player, board_group, ends_at, sprint) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (player) DO UPDATE SET board_group = $2, ends_at = $3, sprint = $4",
            player.0,
            sprint.board.group.0,
            sprint.ends.0,
            json(sprint)?
        );
        transaction.execute(hold).await.map(drop)
    }
}

/// Deletes a player's puzzle ratings or sprints, in both leagues, and counts them.
pub enum RemoveFeats {
    Puzzles(PlayerId),
    Sprints(PlayerId),
}

impl Intent for RemoveFeats {
    type Outcome = usize;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<usize, StoreError> {
        let before = transaction.changes.len();
        if let Self::Puzzles(player) = *self {
            transaction.drop_open_puzzle(player).await?;
        }
        for league in League::BOTH {
            match *self {
                Self::Puzzles(player) => {
                    transaction.keep_puzzle_rating(player, league, None).await?
                }
                Self::Sprints(player) => transaction.delete_sprints(player, league).await?,
            }
        }
        Ok(transaction.changes.len() - before)
    }
}

/// Lists a name among the programs for good, with all that it has done so far.
pub struct MarkBot(pub PlayerId);

impl Intent for MarkBot {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player) = *self;
        if transaction.is_named(player).await? {
            let mark =
                sql!("INSERT INTO bots (player) VALUES ($1) ON CONFLICT DO NOTHING", player.0);
            transaction.execute(mark).await?;
            transaction.move_scores((player, League::People), (player, League::Programs)).await?;
        }
        Ok(())
    }
}

impl Transaction<'_> {
    pub(super) async fn league(&mut self, player: PlayerId) -> Result<League, StoreError> {
        let is_bot = self.exists(sql!("SELECT 1 FROM bots WHERE player = $1", player.0)).await?;
        Ok(if is_bot { League::Programs } else { League::People })
    }

    pub(super) async fn take_held_sprint(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<HeldSprint>, StoreError> {
        let take = sql!("DELETE FROM held_sprints WHERE player = $1 RETURNING sprint", player.0);
        self.fetch_if_readable(take).await
    }

    /// Sprints are merged. A rating moves only to where there is none.
    pub(super) async fn move_scores(
        &mut self,
        (from, from_league): (PlayerId, League),
        (to, to_league): (PlayerId, League),
    ) -> Result<(), StoreError> {
        if let Some(rating) = self.puzzle_rating(from, from_league).await? {
            self.keep_puzzle_rating(from, from_league, None).await?;
            if self.puzzle_rating(to, to_league).await?.is_none() {
                self.keep_puzzle_rating(to, to_league, Some(rating)).await?;
            }
        }
        if let Some(sprints) = self.sprints(from, from_league).await? {
            self.delete_sprints(from, from_league).await?;
            self.add_sprints(to, to_league, sprints).await?;
        }
        Ok(())
    }

    pub(super) async fn puzzle_rating(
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
        Ok(self.fetch(query, rows::puzzle_rating).await?.pop().map(|(.., rating)| rating))
    }

    pub(super) async fn keep_puzzle_rating(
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
            self.changes.push(Change::PuzzleRating(player, league, rating));
        }
        Ok(())
    }

    async fn sprints(
        &mut self,
        player: PlayerId,
        league: League,
    ) -> Result<Option<Sprints>, StoreError> {
        let query = sql!(
            "SELECT player, league, week_solved, week_at, best_solved, best_at FROM sprints \
             WHERE player = $1 AND league = $2",
            player.0,
            league.word()
        );
        Ok(self.fetch(query, rows::sprints).await?.pop().map(|(.., sprints)| sprints))
    }

    async fn delete_sprints(&mut self, player: PlayerId, league: League) -> Result<(), StoreError> {
        let query =
            sql!("DELETE FROM sprints WHERE player = $1 AND league = $2", player.0, league.word());
        if self.execute(query).await? {
            self.changes.push(Change::Sprints(player, league, None));
        }
        Ok(())
    }

    async fn add_sprints(
        &mut self,
        player: PlayerId,
        league: League,
        new: Sprints,
    ) -> Result<Sprints, StoreError> {
        let sprints = self.sprints(player, league).await?.map_or(new, |old| old.merged(new));
        let Sprints { of_week, ever } = sprints;
        self.execute(sql!(
            "INSERT INTO sprints (player, league, week_solved, week_at, best_solved, best_at) \
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player, league) DO UPDATE \
             SET week_solved = $3, week_at = $4, best_solved = $5, best_at = $6",
            player.0,
            league.word(),
            i64::from(of_week.solved),
            of_week.at.0,
            i64::from(ever.solved),
            ever.at.0
        ))
        .await?;
        self.changes.push(Change::Sprints(player, league, Some(sprints)));
        Ok(sprints)
    }
}
