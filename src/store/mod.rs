//! SQL and migrations. Reads go through a [`Store`]; every write goes through the [`Journal`].

mod change;
mod journal;
mod open;
mod rows;

pub use change::Change;
pub use journal::{Entry, Journal, Receipt, Writer};
pub use open::{OpenError, open};
pub use rows::{Best, BoardId, PlayerId, PlayerRow, ResultRow, Spoiler};

use futures::TryStreamExt;
use sqlx::SqlitePool;

use crate::clock::Timestamp;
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

    pub async fn close(&self) {
        self.readers.close().await;
    }
}
