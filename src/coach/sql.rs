//! The rows of `drills`: which of a player's mistakes are due, and when each comes back.

use std::time::Duration;

use crate::clock::{DAY, Timestamp};
use crate::model::{GameId, LevelKey, Mistake, PlayerId};
use crate::puzzle::Family;
use crate::store::games::{PLAYED, about};
use crate::store::rows::{Columns, SqlRow};
use crate::store::{Intent, Scope, Store, StoreError, Transaction, sql};

/// How soon a drill comes back after a miss.
const AFTER_A_MISS: Duration = Duration::from_secs(10 * 60);

/// How many days a drill rests after each right answer in a row. After the last, it is learnt.
const DAYS_OF_REST: [u32; 5] = [1, 3, 7, 21, 60];

/// Stands for the number of moves in a row that is no mistake. If such a row is ever due, its game is searched.
const NO_MISTAKE: i64 = -1;

/// A drill that is due.
pub struct Due {
    pub game: GameId,
    pub board: LevelKey,
    /// The number of moves before the mistake, or `None` if the game has yet to be searched.
    pub after: Option<u32>,
    /// Whether there is known to be a mistake. A short game that was left may have none.
    pub is_certain: bool,
}

impl Store {
    /// Returns the drills that have come back, longest due first, and then the games that have not been searched,
    /// newest first and the uncertain last.
    ///
    /// A mistake in a game that could still lead to a first win would be a free hint. So an unfinished game
    /// counts only if it was a single attempt, or the player has solved its level.
    pub async fn due_drills(
        &self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Vec<Due>, StoreError> {
        let query = format!(
            "SELECT game, board, d.moves, 0 AS class, due_at AS turn \
             FROM drills d JOIN games g ON g.player = d.player AND g.id = game \
             WHERE d.player = $1 AND due_at <= $2 \
             UNION ALL SELECT id, board, CAST({NO_MISTAKE} AS BIGINT), \
             CASE WHEN moves > optimum THEN 1 ELSE 2 END, -played_at FROM games WHERE {PLAYED} \
             AND id NOT IN (SELECT game FROM drills WHERE player = $1) \
             AND (state = 'solved' AND (moves > optimum OR optimum IS NULL) OR state = 'left' \
             AND (kind NOT IN ('listed', 'daily', 'practice') \
             OR kind <> 'practice' AND board IN (SELECT board FROM results WHERE player = $1))) \
             ORDER BY class, turn"
        );
        let read = |row: &SqlRow| {
            let board = row.text(1)?.parse().map_err(|_| StoreError::Malformed("games"))?;
            Ok(Due {
                game: GameId(row.integer(0)?),
                board,
                after: row.integer(2)?.try_into().ok(),
                is_certain: row.integer(3)? < 2,
            })
        };
        self.all(about(player, query).bind(now.0), read).await
    }

    /// Returns when the next of a player's drills falls due after `now`.
    pub async fn next_drill(
        &self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Option<Timestamp>, StoreError> {
        let query = sql!(
            "SELECT due_at FROM drills WHERE player = $1 AND due_at > $2 ORDER BY due_at LIMIT 1",
            player.0,
            now.0
        );
        self.first(query, |row| row.integer(0).map(Timestamp)).await
    }
}

/// Stores the mistakes that have been found in a game, worst first. The outcome is the number of moves before
/// the one that is due at once, if there is any.
pub struct AddDrills {
    pub player: PlayerId,
    pub game: GameId,
    pub mistakes: Vec<(u32, Family)>,
    pub at: Timestamp,
}

impl Intent for AddDrills {
    type Outcome = Option<u32>;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Option<u32>, StoreError> {
        let Self { player, game, ref mistakes, at } = *self;
        transaction
            .execute(sql!("DELETE FROM drills WHERE player = $1 AND game = $2", player.0, game.0))
            .await?;
        let mut added = Vec::new();
        for &(after, family) in mistakes {
            let family = family.0.to_string();
            let newer = sql!(
                "SELECT 1 FROM drills d JOIN games g ON g.player = d.player AND g.id = game \
                 WHERE d.player = $1 AND family = $3 \
                 AND played_at >= (SELECT played_at FROM games WHERE player = $1 AND id = $2)",
                player.0,
                game.0,
                family.as_str()
            );
            if transaction.fetch(newer, |_| Ok(())).await?.is_empty() {
                // A position that has been got wrong again starts afresh, in place of its earlier drill.
                let retire = sql!(
                    "UPDATE drills SET due_at = NULL WHERE player = $1 AND family = $2",
                    player.0,
                    family.as_str()
                );
                transaction.execute(retire).await?;
                transaction
                    .add_drill(
                        player,
                        game,
                        after.into(),
                        &family,
                        Some(at + DAY * added.len() as u32),
                    )
                    .await?;
                added.push(after);
            }
        }
        if added.is_empty() {
            transaction.add_drill(player, game, NO_MISTAKE, "", None).await?;
        }
        Ok(added.first().copied())
    }
}

/// Keeps a game's drills from being due for a day.
pub struct PutOff {
    pub player: PlayerId,
    pub game: GameId,
    pub at: Timestamp,
}

impl Intent for PutOff {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let (player, game, until) = (self.player, self.game, self.at + DAY);
        let delay = sql!(
            "UPDATE drills SET due_at = $3 WHERE player = $1 AND game = $2 AND due_at <= $3",
            player.0,
            game.0,
            until.0
        );
        if !transaction.execute(delay).await? {
            transaction.add_drill(player, game, NO_MISTAKE, "", Some(until)).await?;
        }
        Ok(())
    }
}

/// Sets when a drill that has been answered comes back.
pub struct Reschedule {
    pub player: PlayerId,
    pub mistake: Mistake,
    pub has_found: bool,
    pub at: Timestamp,
}

impl Intent for Reschedule {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, mistake: Mistake { game, after }, has_found, at } = *self;
        // A drill that is no longer due has been answered already.
        let streak = sql!(
            "SELECT streak FROM drills WHERE player = $1 AND game = $2 AND moves = $3 AND due_at <= $4",
            player.0,
            game.0,
            i64::from(after),
            at.0
        );
        let Some(streak) = transaction.fetch(streak, |row| row.count(0)).await?.pop() else {
            return Ok(());
        };
        let (streak, rest) = match has_found {
            true => (streak + 1, DAYS_OF_REST.get(streak as usize).map(|&days| DAY * days)),
            false => (0, Some(AFTER_A_MISS)),
        };
        let update = sql!(
            "UPDATE drills SET streak = $4, due_at = $5 WHERE player = $1 AND game = $2 AND moves = $3",
            player.0,
            game.0,
            i64::from(after),
            i64::from(streak),
            rest.map(|rest| (at + rest).0)
        );
        transaction.execute(update).await.map(drop)
    }
}

impl Transaction<'_> {
    /// Adds a row to `drills`, unless its game has been deleted meanwhile.
    async fn add_drill(
        &mut self,
        player: PlayerId,
        game: GameId,
        moves: i64,
        family: &str,
        due: Option<Timestamp>,
    ) -> Result<(), StoreError> {
        self.note_row(family.len());
        let insert = sql!(
            "INSERT INTO drills (player, game, moves, family, streak, due_at) \
             SELECT player, id, $3, $4, 0, $5 FROM games WHERE player = $1 AND id = $2 ON CONFLICT DO NOTHING",
            player.0,
            game.0,
            moves,
            family,
            due.map(|due| due.0)
        );
        self.execute(insert).await.map(drop)
    }
}
