//! SQL and migrations. Reads go through a [`Store`]; every write goes through the [`Journal`].

mod change;
mod journal;
mod open;
mod rows;

pub use change::Change;
pub use journal::{Entry, Journal, Receipt, Writer};
pub use open::{OpenError, open};
pub use rows::{Best, BoardId, GameId, PlayerId, PlayerRow, ResultRow, SavedGame, Spoiler};

use futures::TryStreamExt;
use sqlx::SqlitePool;

use crate::clock::{Day, Timestamp};
use crate::puzzle::Family;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
}

#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
}

impl Store {
    pub async fn each_player(&self, mut visit: impl FnMut(PlayerRow)) -> Result<(), StoreError> {
        let mut rows =
            sqlx::query_as("SELECT id, name, name_key, key_hash FROM players").fetch(&self.readers);
        while let Some((id, name, name_key, key_hash)) = rows.try_next().await? {
            visit(PlayerRow { id: PlayerId(id), name, name_key, key_hash });
        }
        Ok(())
    }

    pub async fn each_result(&self, mut visit: impl FnMut(ResultRow)) -> Result<(), StoreError> {
        // The driver's cost is mostly by the column, so one joined column loads much faster.
        let mut rows = sqlx::query_scalar::<_, String>(
            "SELECT player || ' ' || board || ' ' || metric || ' ' || moves || ' ' || steps || ' ' \
             || millis || ' ' || achieved_at FROM results",
        )
        .fetch(&self.readers);
        while let Some(row) = rows.try_next().await? {
            visit(ResultRow::parse(&row).ok_or(StoreError::Malformed("results"))?);
        }
        Ok(())
    }

    pub async fn spoilers(&self, player: PlayerId) -> Result<Vec<Spoiler>, StoreError> {
        let rows: Vec<(String, u32, i64)> =
            sqlx::query_as("SELECT family, hints, expires_at FROM spoilers WHERE player = $1")
                .bind(player.0)
                .fetch_all(&self.readers)
                .await?;
        let spoiler = |(family, hints, expires): (String, u32, i64)| {
            let family: Family =
                Family(family.parse().map_err(|_| StoreError::Malformed("spoilers"))?);
            Ok(Spoiler { family, hints, expires: Timestamp(expires) })
        };
        rows.into_iter().map(spoiler).collect()
    }

    /// Newest first.
    pub async fn saves(&self, player: PlayerId) -> Result<Vec<SavedGame>, StoreError> {
        type Row = (String, i64, String, Option<String>, i64, i64, u32, i64, i64);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at \
             FROM saves WHERE player = $1 ORDER BY saved_at DESC",
        )
        .bind(player.0)
        .fetch_all(&self.readers)
        .await?;
        let saved =
            |(slot, game_id, layout, board, hints, assisted, moves, millis, at): Row| SavedGame {
                slot,
                game_id: GameId(game_id),
                layout,
                board: board.as_deref().and_then(BoardId::parse),
                has_hints: hints != 0,
                is_assisted: assisted != 0,
                moves,
                millis,
                at: Timestamp(at),
            };
        Ok(rows.into_iter().map(saved).collect())
    }

    pub async fn saved_text(&self, player: PlayerId, slot: &str) -> Result<String, StoreError> {
        let query = sqlx::query_scalar("SELECT game FROM saves WHERE player = $1 AND slot = $2");
        Ok(query.bind(player.0).bind(slot).fetch_one(&self.readers).await?)
    }

    pub async fn daily(&self, day: Day) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT layout FROM dailies WHERE day = $1");
        Ok(query.bind(day.0).fetch_optional(&self.readers).await?)
    }

    pub async fn close(&self) {
        self.readers.close().await;
    }
}
