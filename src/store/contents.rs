//! Loads all that the rankings are made of.

use futures::TryStreamExt;
use sqlx::SqlitePool;

use super::rows::{self, Row};
use super::{StoreError, feed};
use crate::model::{Account, PlayerId, Rating, ResultRow};

pub struct Contents {
    /// The rows may be newer than this place in the feed, and following on from it sets them right.
    pub(super) position: i64,
    pub players: Vec<Account>,
    pub results: Vec<ResultRow>,
    pub ratings: Vec<(PlayerId, Rating)>,
}

impl Contents {
    pub(super) async fn load(readers: &SqlitePool) -> Result<Self, StoreError> {
        let position = feed::head(&mut *readers.acquire().await?).await?;
        let ratings = "SELECT player, skill, uncertainty, races, wins, rated_at FROM ratings";
        let ratings = all(readers, ratings, rows::rating).await?;
        // No more at once than there are readers, or one would give up waiting for a connection.
        let (players, results) = tokio::try_join!(
            all(readers, "SELECT id, name, key_hash FROM players", rows::account),
            all(
                readers,
                "SELECT player, board, metric, moves, steps, millis, achieved_at FROM results",
                rows::result
            ),
        )?;
        Ok(Self { position, players, results, ratings })
    }
}

async fn all<T>(
    readers: &SqlitePool,
    sql: &'static str,
    read: fn(&Row) -> Result<T, StoreError>,
) -> Result<Vec<T>, StoreError> {
    let (mut rows, mut all) = (sqlx::query(sql).fetch(readers), Vec::new());
    while let Some(row) = rows.try_next().await? {
        all.push(read(&row)?);
    }
    Ok(all)
}
