//! A connection to either kind of database.

use futures::StreamExt;
use futures::stream::BoxStream;

use super::error::StoreError;
use super::query::Query;
use super::rows::SqlRow;
use super::{postgres, sqlite};

/// A connection on which a [`Query`] can be run. Dropping it rolls back any open transaction.
///
/// On PostgreSQL, queries that are awaited side by side are sent without waiting for each other's answers, so
/// that together they cost one round trip.
pub enum Connection {
    Sqlite(sqlite::Connection),
    Postgres(Box<postgres::Connection>),
}

impl Connection {
    /// Lets SQLite's statements block the caller's thread.
    pub(super) fn blocking(self) -> Self {
        match self {
            Self::Sqlite(db) => Self::Sqlite(db.blocking()),
            postgres @ Self::Postgres(_) => postgres,
        }
    }

    /// Runs statements that are separated by semicolons and have no parameters.
    pub async fn run(&self, statements: &str) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(db) => db.run(statements.to_owned()).await,
            Self::Postgres(db) => db.run(statements).await,
        }
    }

    /// Runs `queries` in order, in one round trip. Call this inside a transaction, as on PostgreSQL the queries
    /// after one that fails have been sent already.
    pub async fn execute_all(
        &self,
        queries: impl IntoIterator<Item = Query>,
    ) -> Result<(), StoreError> {
        let queries = Vec::from_iter(queries);
        match self {
            Self::Sqlite(db) => db.execute_all(queries).await,
            Self::Postgres(db) => db.execute_all(&queries).await,
        }
    }

    /// Returns the rows of `query` one by one, so that they need not all fit in memory.
    pub fn stream(&self, query: Query) -> BoxStream<'_, Result<SqlRow, StoreError>> {
        match self {
            Self::Sqlite(db) => db.stream(query).boxed(),
            Self::Postgres(db) => db.stream(query).boxed(),
        }
    }

    /// Returns whether the database is known to have hung up.
    pub fn is_closed(&self) -> bool {
        matches!(self, Self::Postgres(db) if db.is_closed())
    }

    /// Closes the connection in good order. What was committed is safe whether or not this is called.
    pub async fn close(self) {
        match self {
            Self::Sqlite(db) => db.close().await,
            Self::Postgres(db) => db.close().await,
        }
    }
}
