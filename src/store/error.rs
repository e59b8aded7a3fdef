//! What can go wrong with the database, told apart by what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use super::file::Tampering;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Tampered(#[from] Tampering),
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
    #[error("{0}")]
    Damaged(String),
}

impl StoreError {
    /// Whether the fault lies in the rows or the statement, so that trying again cannot help. Any
    /// other may pass: a lock, a full disk, no descriptors left.
    pub(super) fn is_lasting(&self) -> bool {
        /// SQLite's codes for a missing table, a corrupt page, a value too large, a constraint, a
        /// wrong type and a file that is no database.
        const LASTING: [u32; 6] = [1, 11, 18, 19, 20, 26];
        match self {
            Self::Sql(sqlx::Error::Database(error)) => error
                .code()
                .and_then(|code| code.parse::<u32>().ok())
                .is_some_and(|code| LASTING.contains(&(code & 0xff))),
            Self::Sql(error) => matches!(
                error,
                sqlx::Error::RowNotFound
                    | sqlx::Error::ColumnDecode { .. }
                    | sqlx::Error::Decode(_)
                    | sqlx::Error::Encode(_)
            ),
            Self::Io(_) | Self::Tampered(_) => false,
            Self::Malformed(_) | Self::Damaged(_) => true,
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
        if cause.is_lasting() {
            Self::Damaged { path, cause }
        } else {
            Self::Unavailable { path, cause }
        }
    }
}
