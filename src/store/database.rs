//! Where the database is, and how to connect to SQLite or PostgreSQL.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Executor as _};

use super::Connection;
use super::error::StoreError;

/// The busy timeout is short so that players soon hear of a locked file. The writer goes on retrying.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 1000; PRAGMA synchronous = FULL; \
                               PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON";
/// A server that freezes in a transaction loses it before the others give up waiting for its lock.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '3s'; \
                                 SET lock_timeout = '4s'; SET client_min_messages = error";
/// How long PostgreSQL may take to answer. This exceeds any lock wait, and catches a cut network, which
/// gives no error.
const SILENCE: Duration = Duration::from_secs(6);

/// The URL parameters that are allowed. The driver would log the value of any other, which may be a
/// password under a wrong name.
const PARAMETERS: [&str; 12] = [
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];

const TLS_FILES: [&str; 3] = ["sslrootcert", "sslcert", "sslkey"];

/// A validated PostgreSQL URL. It is displayed without its password, and no error quotes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PostgresUrl(String);

#[derive(Debug, thiserror::Error)]
pub enum UrlError {
    #[error(
        "the database must be a URL such as postgres://USER:PASSWORD@HOST/NAME, with any of / ? # @ \
         in the password written as %2F %3F %23 %40"
    )]
    Malformed,
    #[error("the database's URL has a parameter that is none of {}", PARAMETERS.join(", "))]
    Parameter,
    #[error(
        "the database's URL has a bad port, hostaddr or sslmode; sslmode is disable, prefer, \
         require, verify-ca or verify-full"
    )]
    Value,
}

impl FromStr for PostgresUrl {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        let text = text.trim();
        let url = AnyConnectOptions::from_str(text).map_err(|_| UrlError::Malformed)?.database_url;
        // An unescaped password can end up in the path, which is shown.
        if !["postgres", "postgresql"].contains(&url.scheme())
            || url.cannot_be_a_base()
            || url.path().contains('@')
            || url.fragment().is_some()
        {
            return Err(UrlError::Malformed);
        } else if url.query_pairs().any(|(key, _)| !PARAMETERS.contains(&&*key)) {
            return Err(UrlError::Parameter);
        }
        PgConnectOptions::from_url(&url).map_err(|_| UrlError::Value)?;
        Ok(Self(text.to_owned()))
    }
}

impl TryFrom<String> for PostgresUrl {
    type Error = UrlError;

    fn try_from(text: String) -> Result<Self, UrlError> {
        text.parse()
    }
}

impl PostgresUrl {
    pub(super) fn options(&self) -> Result<PgConnectOptions, sqlx::Error> {
        Ok(PgConnectOptions::from_str(&self.0)?.disable_statement_logging())
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = self.options().map_err(|_| fmt::Error)?;
        let name = options.get_database().unwrap_or(options.get_username());
        write!(f, "postgres://{}:{}/{name}", options.get_host(), options.get_port())
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Debug)]
pub enum Database {
    Sqlite(PathBuf),
    Postgres(PostgresUrl),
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

    fn options(&self) -> Result<AnyConnectOptions, sqlx::Error> {
        sqlx::any::install_default_drivers();
        let options = match self {
            Self::Sqlite(path) => {
                // SQLite would take a relative path that begins with `file:` for a URI.
                let path = std::path::absolute(path)?;
                let path = percent_encode(path.as_os_str().as_bytes(), NON_ALPHANUMERIC);
                AnyConnectOptions::from_str(&format!("sqlite:{path}"))
            }
            Self::Postgres(PostgresUrl(url)) => AnyConnectOptions::from_str(url),
        };
        Ok(options?.disable_statement_logging())
    }

    pub(super) async fn connect(&self) -> Result<Connection, StoreError> {
        let options = self.options()?;
        let connected = self.with_timeout(options.connect()).await;
        let mut db = connected.map_err(|cause| unreadable_file(&options).unwrap_or(cause))?;
        let settings = if self.is_shared() { POSTGRES_SETTINGS } else { SQLITE_SETTINGS };
        self.with_timeout(db.execute(settings)).await?;
        Ok(db)
    }

    /// Awaits `step`, with a timeout on PostgreSQL and none on SQLite. After a timeout the connection
    /// must be dropped.
    pub(super) async fn with_timeout<T, E: Into<StoreError>>(
        &self,
        step: impl Future<Output = Result<T, E>>,
    ) -> Result<T, StoreError> {
        if self.is_shared() {
            within_network_timeout(step).await
        } else {
            step.await.map_err(E::into)
        }
    }
}

/// Finds a TLS file in the URL that cannot be read, since the driver's error does not name it.
fn unreadable_file(options: &AnyConnectOptions) -> Option<StoreError> {
    let mut files =
        options.database_url.query_pairs().filter(|(key, _)| TLS_FILES.contains(&&**key));
    files.find_map(|(key, path)| {
        let cause = std::fs::read(&*path).err()?;
        Some(StoreError::TlsFile { parameter: key.into(), path: path.into(), cause })
    })
}

/// Awaits `step`, and fails if PostgreSQL has not answered within `SILENCE`.
pub(super) async fn within_network_timeout<T, E: Into<StoreError>>(
    step: impl Future<Output = Result<T, E>>,
) -> Result<T, StoreError> {
    let silent = |_| io::Error::new(io::ErrorKind::TimedOut, "PostgreSQL does not answer");
    tokio::time::timeout(SILENCE, step).await.map_err(silent)?.map_err(E::into)
}
