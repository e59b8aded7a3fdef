//! Database errors, classified by what to do about them.

use std::io;

use sqlx::postgres::PgDatabaseError;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Scan(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Tampered(#[from] Tampering),
    #[error("no connection for reading has come free")]
    NoReader,
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
    #[error("{0}")]
    Damaged(String),
    #[error("it has schema {0}, which needs a newer klotski")]
    Newer(i64),
    #[error(
        "{0} running servers are too old for the new schema; stop them, and then start this one"
    )]
    OlderServers(i64),
    #[error(
        "the database is in {0}, which cannot hold every name; create one with ENCODING 'UTF8'"
    )]
    Encoding(String),
    #[error("the database's {parameter}, {path:?}, cannot be read: {cause}")]
    TlsFile { parameter: String, path: String, cause: io::Error },
}

/// A change that was made to the database from outside while the server was running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Tampering {
    #[error(
        "the database file was deleted, moved or replaced while serving; move it back, or restart \
         the server to use what is there now"
    )]
    Moved,
    #[error("the database file was written over while serving; restart the server to use it")]
    Overwritten,
    #[error(
        "the database was put back to an earlier state while serving; restart the server to use it"
    )]
    Rewound,
}

/// Where the fault behind an error lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blame {
    /// A fault that may pass, such as a lock, a full disk or a lack of descriptors.
    Machine,
    /// A fault that lasts until someone repairs the database, such as a missing table or a corrupt page.
    Database,
    /// The values in this statement are invalid, so a retry cannot help.
    Values,
}

impl Blame {
    /// Classifies an SQLite result code by its low byte, which is the primary code.
    fn of_code(code: Option<i32>) -> Self {
        match code.map(|code| code & 0xff) {
            // ERROR, CORRUPT, NOTADB
            Some(1 | 11 | 26) => Self::Database,
            // TOOBIG, CONSTRAINT, MISMATCH
            Some(18..=20) => Self::Values,
            _ => Self::Machine,
        }
    }

    /// Classifies a PostgreSQL SQLSTATE by its first two characters, which are its class.
    fn of_state(state: &str) -> Self {
        const NO_PRIVILEGE: &str = "42501";
        match state.get(..2) {
            // A missing table or column, and corruption.
            Some("42" | "XX") if state != NO_PRIVILEGE => Self::Database,
            // Bad data, a constraint, and a limit on size.
            Some("22" | "23" | "54") => Self::Values,
            _ => Self::Machine,
        }
    }
}

impl StoreError {
    /// Returns the message without its line number in PostgreSQL's source, which an admin would look for
    /// in their settings.
    pub(super) fn brief(&self) -> String {
        match self {
            Self::Sql(sqlx::Error::Database(error)) => error.message().to_owned(),
            other => other.to_string(),
        }
    }

    /// Returns what went wrong in a TLS handshake, without the certificate bytes that rustls would list.
    pub(super) fn tls_fault(&self) -> Option<String> {
        let fault = match self {
            Self::Sql(sqlx::Error::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                error.to_string()
            }
            Self::Sql(sqlx::Error::Tls(error) | sqlx::Error::Configuration(error)) => {
                error.to_string()
            }
            _ => return None,
        };
        fault.split(" {").next().map(str::to_owned)
    }

    /// Returns whether the error may be temporary, so that a retry is worthwhile.
    pub fn is_transient(&self) -> bool {
        self.blame() == Blame::Machine
    }

    pub(super) fn blame(&self) -> Blame {
        use sqlx::Error::{ColumnDecode, Database, Decode, Encode, RowNotFound};
        match self {
            Self::Sql(Database(error)) => match error.try_downcast_ref::<PgDatabaseError>() {
                Some(error) => Blame::of_state(error.code()),
                None => Blame::of_code(error.code().and_then(|code| code.parse().ok())),
            },
            Self::Scan(error) => {
                Blame::of_code(error.sqlite_error().map(|error| error.extended_code))
            }
            Self::Sql(RowNotFound) | Self::Damaged(_) | Self::Newer(_) => Blame::Database,
            Self::Sql(ColumnDecode { .. } | Decode(_) | Encode(_)) | Self::Malformed(_) => {
                Blame::Values
            }
            Self::Sql(_)
            | Self::Io(_)
            | Self::Tampered(_)
            | Self::NoReader
            | Self::OlderServers(_)
            | Self::Encoding(_)
            | Self::TlsFile { .. } => Blame::Machine,
        }
    }
}

/// Why an intent has no outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("the database cannot be written just now; the write is queued, and is being retried")]
    Waiting,
    #[error("the database cannot be written just now, so nothing was changed; try again")]
    Unavailable,
    #[error("the database failed during the write, which may or may not hold; try again")]
    InDoubt,
    #[error("too many writes are waiting for the database")]
    Full,
    #[error("the database rejected the write; the log has the cause")]
    Rejected,
}

/// The failure of work that both reads and writes.
#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error(transparent)]
    Read(#[from] StoreError),
    #[error(transparent)]
    Write(#[from] WriteError),
}
