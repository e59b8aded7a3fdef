//! The transaction in which writes are applied, and the trait that describes a write.

use serde::de::DeserializeOwned;

use super::Connection;
use super::error::StoreError;
use super::feed::Change;
use super::query::{Query, sql};
use super::rows;
use super::scope::Scope;
use crate::clock::Timestamp;
use crate::model::{Account, KeyHash, PlayerId};
use crate::modes::ModeMemo;

/// A write to the database. It says what is wanted, and the rows that are there decide the outcome.
///
/// An intent may be applied twice, as when a commit fails after it has reached the disk. A refusal is an
/// outcome like any other, and changes nothing.
pub trait Intent: Send + Sync + 'static {
    type Outcome: Send + Sync + 'static;

    /// Returns whose rows the intent reads and writes. The default is always right, and slow in a cluster.
    fn scope(&self) -> Scope {
        Scope::Everything
    }

    fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> impl Future<Output = Result<Self::Outcome, StoreError>> + Send;

    /// Logs what an admin would need to make up for a write that is given up.
    fn log_loss(&self) {}
}

/// One intent's view of an open transaction. No other write runs within that intent's [`Scope`].
pub struct Transaction<'a> {
    pub db: &'a Connection,
    /// What the intent has changed, to be appended to the feed.
    pub changes: Vec<Change>,
    /// About how many bytes the intent has added.
    pub growth: usize,
    pub memo: &'a ModeMemo,
}

/// Serialises a value for a column that holds JSON.
pub fn to_json(value: &impl serde::Serialize) -> Result<String, StoreError> {
    serde_json::to_string(value).map_err(|_| StoreError::Malformed("a table"))
}

impl Transaction<'_> {
    /// Runs `query`, and returns whether any row changed.
    pub async fn execute(&mut self, query: Query) -> Result<bool, StoreError> {
        Ok(query.execute(self.db).await? > 0)
    }

    pub async fn fetch<T>(
        &mut self,
        query: Query,
        read: fn(&rows::SqlRow) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        query.fetch_all(self.db).await?.iter().map(read).collect()
    }

    pub async fn exists(&mut self, query: Query) -> Result<bool, StoreError> {
        Ok(!self.fetch(query, |_| Ok(())).await?.is_empty())
    }

    /// Returns the JSON value in one row. Unreadable JSON gives `None` too, so that it keeps nobody out.
    pub async fn fetch_if_readable<T: DeserializeOwned>(
        &mut self,
        query: Query,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.fetch(query, |row| Ok(rows::json(row).ok())).await?.pop().flatten())
    }

    pub async fn player(
        &mut self,
        id: PlayerId,
    ) -> Result<Option<(Account, Option<KeyHash>)>, StoreError> {
        let query = sql!("SELECT id, name, key_hash FROM players WHERE id = $1", id.0);
        Ok(self.fetch(query, rows::account_and_key).await?.pop())
    }

    /// Returns whether the player still exists and has a name.
    pub async fn is_named(&mut self, id: PlayerId) -> Result<bool, StoreError> {
        Ok(self.player(id).await?.is_some_and(|(account, _)| account.is_named))
    }

    /// Records `id` as applied, and returns `false` if it already was. This lets an intent that adds to a
    /// count be retried safely.
    pub async fn is_first_time(&mut self, id: i64, at: Timestamp) -> Result<bool, StoreError> {
        self.execute(sql!(
            "INSERT INTO applied (id, applied_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            id,
            at.0
        ))
        .await
    }
}
