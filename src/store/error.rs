//! What can go wrong with the database, told apart by what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use super::file::Tampering;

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
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
    #[error("{0}")]
    Damaged(String),
}

/// Where the fault behind an error lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blame {
    /// A lock, a full disk, no descriptors left. It may pass.
    Machine,
    /// A missing table or a corrupt page. It lasts until someone mends the file.
    Database,
    /// These very values, which will never do.
    Values,
}

impl Blame {
    /// SQLite's primary result code is the low byte.
    fn of_code(code: Option<i32>) -> Self {
        match code.map(|code| code & 0xff) {
            // ERROR, CORRUPT, NOTADB
            Some(1 | 11 | 26) => Self::Database,
            // TOOBIG, CONSTRAINT, MISMATCH
            Some(18..=20) => Self::Values,
            _ => Self::Machine,
        }
    }
}

impl StoreError {
    pub(super) fn blame(&self) -> Blame {
        use sqlx::Error::{ColumnDecode, Database, Decode, Encode, RowNotFound};
        match self {
            Self::Sql(Database(error)) => {
                Blame::of_code(error.code().and_then(|code| code.parse().ok()))
            }
            Self::Scan(error) => {
                Blame::of_code(error.sqlite_error().map(|error| error.extended_code))
            }
            Self::Sql(RowNotFound) | Self::Damaged(_) => Blame::Database,
            Self::Sql(ColumnDecode { .. } | Decode(_) | Encode(_)) | Self::Malformed(_) => {
                Blame::Values
            }
            Self::Sql(_) | Self::Io(_) | Self::Tampered(_) => Blame::Machine,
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
    #[error("too many writes are waiting for the disk")]
    Full,
    #[error("the database rejected the write; the log has the cause")]
    Rejected,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(
        "{} is damaged or is not a klotski database ({cause}). It was left as it is: \
         restore a backup, or move it aside to start afresh", .path.display()
    )]
    Damaged { path: PathBuf, cause: StoreError },
    #[error(
        "{} was written by a newer klotski (schema {found}; this one knows {known}). It was left \
         as it is: upgrade klotski, or restore a backup from this version", .path.display()
    )]
    Newer { path: PathBuf, found: i64, known: usize },
    #[error(
        "{} cannot be opened: {cause}. Check its permissions, the free space, the limit on open \
         files (ulimit -n), and that no other program holds it", .path.display()
    )]
    Unavailable { path: PathBuf, cause: StoreError },
}

impl OpenError {
    pub(super) fn new(path: &Path, cause: impl Into<StoreError>) -> Self {
        let (path, cause) = (path.to_owned(), cause.into());
        match cause.blame() {
            Blame::Machine => Self::Unavailable { path, cause },
            Blame::Database | Blame::Values => Self::Damaged { path, cause },
        }
    }
}
