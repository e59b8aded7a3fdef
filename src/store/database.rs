//! Where the database is.

use std::fmt;
use std::path::PathBuf;

use super::error::StoreError;
use super::postgres::{self, PostgresUrl, within_network_timeout};
use super::{Connection, sqlite};

#[derive(Clone, Debug)]
pub enum Database {
    Sqlite(PathBuf),
    Postgres(Box<PostgresUrl>),
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

impl Database {
    /// Returns whether other servers may be using the database.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub(super) async fn connect(&self) -> Result<Connection, StoreError> {
        Ok(match self {
            Self::Sqlite(path) => Connection::Sqlite(sqlite::Connection::open(path).await?),
            Self::Postgres(url) => {
                Connection::Postgres(Box::new(postgres::Connection::open(url).await?.0))
            }
        })
    }

    /// Makes a program's first connection, after checking that no pooler would move it between sessions.
    pub(super) async fn connect_first(&self) -> Result<Connection, StoreError> {
        if let Self::Postgres(url) = self {
            postgres::Connection::check_for_pooling(url).await?;
        }
        self.connect().await
    }

    /// Awaits `step`, with a timeout on PostgreSQL and none on SQLite. After a timeout the connection
    /// must be dropped.
    pub(super) async fn with_timeout<T>(
        &self,
        step: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        if self.is_shared() { within_network_timeout(step).await } else { step.await }
    }
}
