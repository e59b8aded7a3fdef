//! SQL and migrations. Reads go through a [`Store`]; every write goes through the [`Journal`].

mod bulk;
mod change;
mod journal;
mod open;
mod reads;
mod rows;

pub use change::Change;
pub use journal::{Journal, Receipt, Writer};
pub use open::{OpenError, open};
pub use rows::{
    Best, BoardId, GameId, Penalty, PlayerId, PlayerRow, Rating, ResultRow, Sanction, SavedGame,
    Spoiler, Target,
};

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use sqlx::SqlitePool;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
    #[error("{0}")]
    Damaged(String),
}

#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
}

impl Store {
    /// Reads every page of the database, looking for damage.
    pub async fn verify(&self) -> Result<(), StoreError> {
        open::verify(&mut *self.readers.acquire().await?).await
    }

    /// Copies the database as of one moment into a new file that only its owner can read.
    pub async fn backup(&self, path: &Path) -> Result<(), StoreError> {
        let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
        if let Err(cause) =
            sqlx::query("VACUUM INTO $1").bind(path.to_string_lossy()).execute(&self.readers).await
        {
            let _ = fs::remove_file(path);
            return Err(cause.into());
        }
        Ok(tokio::task::spawn_blocking(move || file.sync_all())
            .await
            .map_err(std::io::Error::other)??)
    }

    pub async fn close(&self) {
        self.readers.close().await;
    }
}
