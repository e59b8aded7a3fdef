//! Database errors, classified by what to do about them.

use std::error::Error as _;
use std::io;
use std::path::PathBuf;

use tokio_postgres::error::{Severity, SqlState};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{}", describe(.0))]
    Postgres(tokio_postgres::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Tampered(#[from] Tampering),
    #[error("no connection for reading has come free")]
    NoReader,
    #[error("a row that must be there is missing")]
    MissingRow,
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
    TlsFile { parameter: &'static str, path: PathBuf, cause: String },
    #[error(
        "the database's URL leads to a pooler in transaction mode, through which servers cannot hear each \
         other. Use the provider's direct connection, or a pooler in session mode"
    )]
    Pooled,
    #[error(
        "the database has a table of another program under one of klotski's names ({0}). Nothing was \
         changed. Use an empty database, or run CREATE SCHEMA game; ALTER ROLE CURRENT_USER SET \
         search_path = game"
    )]
    ForeignTable(String),
    #[error(
        "the game is in the schema {0}, but the user's search_path now has another before it. Nothing was \
         changed. Set search_path to {0} alone, or to an empty schema alone to start a new game"
    )]
    HiddenSchema(String),
    #[error(
        "the database's user has no schema to make tables in. Create the schema that its search_path names, \
         and grant it USAGE and CREATE there"
    )]
    NoSchema,
}

// The cause is part of the message, so it is not also the error's source, which would print it twice.
impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Postgres(error)
    }
}

/// Returns PostgreSQL's own message, without the details, which can quote a row. For any other error, returns
/// the driver's message and its cause.
fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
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
    /// Another transaction has a row that the statement needs, which says nothing about other rows.
    Contention,
    /// A fault that lasts until someone repairs the database, such as a missing table or a corrupt page.
    Database,
    /// The values in this statement are invalid, so a retry cannot help.
    Values,
}

impl Blame {
    /// Classifies an SQLite result code by its low byte, which is the primary code.
    fn of_code(code: i32) -> Self {
        match code & 0xff {
            // ERROR, CORRUPT, NOTADB
            1 | 11 | 26 => Self::Database,
            // TOOBIG, CONSTRAINT, MISMATCH
            18..=20 => Self::Values,
            _ => Self::Machine,
        }
    }

    /// Classifies a PostgreSQL SQLSTATE by its first two characters, which are its class.
    fn of_state(state: &str) -> Self {
        const NO_PRIVILEGE: &str = "42501";
        match state.get(..2) {
            // A wait for a lock that timed out, and a deadlock.
            _ if ["55P03", "40P01"].contains(&state) => Self::Contention,
            // A missing table or column, and corruption.
            Some("42" | "XX") if state != NO_PRIVILEGE => Self::Database,
            // Bad data, a constraint, and a limit on size.
            Some("22" | "23" | "54") => Self::Values,
            _ => Self::Machine,
        }
    }
}

impl StoreError {
    /// Returns whether the error may be temporary, so that a retry is worthwhile.
    pub fn is_transient(&self) -> bool {
        matches!(self.blame(), Blame::Machine | Blame::Contention)
    }

    /// Returns the error's SQLSTATE, if PostgreSQL has given one.
    pub(super) fn state(&self) -> Option<&SqlState> {
        if let Self::Postgres(error) = self { error.code() } else { None }
    }

    /// Returns whether PostgreSQL has refused a statement and kept the connection, so that nothing was committed.
    pub(super) fn is_refusal(&self) -> bool {
        let Self::Postgres(error) = self else { return false };
        error.as_db_error().is_some_and(|error| error.parsed_severity() == Some(Severity::Error))
    }

    pub(super) fn blame(&self) -> Blame {
        match self {
            Self::Sqlite(
                rusqlite::Error::SqliteFailure(error, _)
                | rusqlite::Error::SqlInputError { error, .. },
            ) => Blame::of_code(error.extended_code),
            // A graver error refuses or ends the connection, which says nothing about the tables.
            Self::Postgres(error) => error
                .code()
                .filter(|_| self.is_refusal())
                .map_or(Blame::Machine, |state| Blame::of_state(state.code())),
            Self::MissingRow | Self::Damaged(_) | Self::Newer(_) => Blame::Database,
            Self::Sqlite(_) | Self::Malformed(_) => Blame::Values,
            Self::Io(_)
            | Self::Tampered(_)
            | Self::NoReader
            | Self::OlderServers(_)
            | Self::Encoding(_)
            | Self::TlsFile { .. }
            | Self::Pooled
            | Self::ForeignTable(_)
            | Self::HiddenSchema(_)
            | Self::NoSchema => Blame::Machine,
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
