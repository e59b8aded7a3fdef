//! Storing sprint scores, and the sprints that are held for players who were cut off.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tracing::error;

use super::score::{SprintScore, Sprints};
use crate::calendar::Week;
use crate::clock::Timestamp;
use crate::model::{DealtBoard, GameId, League, PlayerId, StoredGame};
use crate::modes::league;
use crate::modes::storage::ModeChange;
use crate::puzzle::Counts;
use crate::store::games::{self, Lookup};
use crate::store::rows::Columns;
use crate::store::{self, Database, Intent, Scope, StoreError, Transaction, sql, to_json};

/// The sprint of a player who has been cut off. It is stored as JSON, which is versioned with the schema.
#[derive(Serialize, Deserialize)]
pub struct HeldSprint {
    #[serde(default)]
    pub turn: u32,
    pub solved: u32,
    pub began: Timestamp,
    pub ends: Timestamp,
    /// The moves and the time that the solved boards took.
    pub moves: u32,
    pub time: Duration,
    /// The current board. `made` counts all the moves and steps made on it.
    pub board: DealtBoard,
    pub made: Counts,
    /// The id of the game on that board.
    pub game: GameId,
}

/// Counts the start of a sprint. The outcome is how many the player had started before. A retry may count it twice,
/// which only skips some boards.
pub struct CountSprint {
    pub player: PlayerId,
    pub at: Timestamp,
}

impl Intent for CountSprint {
    type Outcome = u32;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<u32, StoreError> {
        transaction.note_visit(self.player, None, self.at).await?;
        let count = sql!(
            "INSERT INTO sprint_counts (player, sprints) VALUES ($1, 1) ON CONFLICT (player) \
             DO UPDATE SET sprints = sprint_counts.sprints + 1 RETURNING sprints - 1",
            self.player.0
        );
        Ok(transaction.fetch(count, |row| row.count(0)).await?.pop().unwrap_or(0))
    }
}

/// Stores a sprint's score. The outcome is the player's bests, including this sprint.
pub struct RecordSprint {
    pub player: PlayerId,
    pub score: SprintScore,
    pub week: Week,
    pub is_too_fast: bool,
}

impl Intent for RecordSprint {
    type Outcome = Sprints;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Sprints, StoreError> {
        let Self { player, score, week, is_too_fast } = *self;
        transaction.note_visit(player, None, score.at).await?;
        let league =
            if is_too_fast { League::Programs } else { transaction.league(player).await? };
        transaction.add_sprints(player, league, Sprints::only(score, week)).await
    }

    fn log_loss(&self) {
        error!(player = self.player.0, solved = self.score.solved, "unwritten sprint");
    }
}

/// Keeps a sprint for its player's next login.
pub struct HoldSprint(pub PlayerId, pub HeldSprint);

impl Intent for HoldSprint {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player, sprint) = self;
        transaction.note_visit(*player, None, sprint.began).await?;
        let hold = sql!(
            "INSERT INTO held_sprints (player, board_group, ends_at, sprint) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (player) DO UPDATE SET board_group = $2, ends_at = $3, sprint = $4",
            player.0,
            sprint.board.group.0,
            sprint.ends.0,
            to_json(sprint)?
        );
        transaction.execute(hold).await.map(drop)
    }
}

/// Deletes a player's sprints in both leagues. The outcome is how many rows there were.
pub struct RemoveSprints(pub PlayerId);

impl Intent for RemoveSprints {
    type Outcome = usize;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<usize, StoreError> {
        let before = transaction.changes.len();
        for league in League::BOTH {
            transaction.delete_sprints(self.0, league).await?;
        }
        Ok(transaction.changes.len() - before)
    }
}

impl Transaction<'_> {
    /// Merges a player's sprints in one league into those of another player or league.
    pub async fn move_sprints(
        &mut self,
        (from, from_league): (PlayerId, League),
        (to, to_league): (PlayerId, League),
    ) -> Result<(), StoreError> {
        if let Some(sprints) = self.sprints(from, from_league).await? {
            self.delete_sprints(from, from_league).await?;
            self.add_sprints(to, to_league, sprints).await?;
        }
        Ok(())
    }

    /// Takes the sprint that is held for a player, with its game.
    pub async fn take_held_sprint(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<(HeldSprint, Option<StoredGame>)>, StoreError> {
        let take = sql!("DELETE FROM held_sprints WHERE player = $1 RETURNING sprint", player.0);
        let Some(held) = self.fetch_if_readable::<HeldSprint>(take).await? else { return Ok(None) };
        let game = games::find(self.db, player, &Lookup::Id(held.game)).await?;
        Ok(Some((held, game)))
    }

    async fn sprints(
        &mut self,
        player: PlayerId,
        league: League,
    ) -> Result<Option<Sprints>, StoreError> {
        let query = sql!(
            "SELECT player, league, week_solved, week_at, best_solved, best_at, week FROM sprints \
             WHERE player = $1 AND league = $2",
            player.0,
            league.word()
        );
        Ok(self.fetch(query, from_row).await?.pop().map(|(.., sprints)| sprints))
    }

    async fn delete_sprints(&mut self, player: PlayerId, league: League) -> Result<(), StoreError> {
        let query =
            sql!("DELETE FROM sprints WHERE player = $1 AND league = $2", player.0, league.word());
        if self.execute(query).await? {
            self.changes.push(ModeChange::Sprints(player, league, None).into());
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
        let Sprints { of_week, week, ever } = sprints;
        self.execute(sql!(
            "INSERT INTO sprints (player, league, week_solved, week_at, best_solved, best_at, week) \
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (player, league) DO UPDATE \
             SET week_solved = $3, week_at = $4, best_solved = $5, best_at = $6, week = $7",
            player.0,
            league.word(),
            i64::from(of_week.solved),
            of_week.at.0,
            i64::from(ever.solved),
            ever.at.0, week.0))
        .await?;
        self.changes.push(ModeChange::Sprints(player, league, Some(sprints)).into());
        Ok(sprints)
    }
}

/// Reads every player's best sprints.
pub async fn load(database: &Database) -> Result<Vec<ModeChange>, StoreError> {
    let query =
        "SELECT player, league, week_solved, week_at, best_solved, best_at, week FROM sprints";
    store::scan(database, query, |row| {
        let (player, league, sprints) = from_row(row)?;
        Ok(Some(ModeChange::Sprints(player, league, Some(sprints))))
    })
    .await
}

/// Deletes the held sprints whose time is up.
pub async fn expire(transaction: &mut Transaction<'_>, now: Timestamp) -> Result<(), StoreError> {
    transaction.execute(sql!("DELETE FROM held_sprints WHERE ends_at < $1", now.0)).await?;
    Ok(())
}

/// Reads the columns `player, league, week_solved, week_at, best_solved, best_at, week`.
fn from_row(row: &(impl Columns + ?Sized)) -> Result<(PlayerId, League, Sprints), StoreError> {
    let score = |first| -> Result<_, StoreError> {
        Ok(SprintScore { solved: row.count(first)?, at: Timestamp(row.integer(first + 1)?) })
    };
    Ok((
        PlayerId(row.integer(0)?),
        league::from_word(row.text(1)?)?,
        Sprints { of_week: score(2)?, week: Week(row.integer(6)?), ever: score(4)? },
    ))
}
