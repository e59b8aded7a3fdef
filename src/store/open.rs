//! Opens the data folder: locks it, checks the database and brings its schema up to date.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::{Journal, Store, StoreError, Writer};

const DATABASE: &str = "klotski.db";
const LOCK: &str = "klotski.lock";

/// The schema's version is the number of these applied. Add to the end; never edit a released one.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

/// A locked database is reported to players soon, and retried behind their backs.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the data folder {} cannot be used: {cause}. Choose a writable one with --data", .path.display())]
    Folder { path: PathBuf, cause: io::Error },
    #[error("another klotski server is using the data folder {}. Stop it, or choose another with --data", .0.display())]
    InUse(PathBuf),
    #[error(
        "{} is damaged or is not a klotski database ({cause}). It was left as it is: \
         restore a backup, or move it aside to start afresh", .path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{} was written by a newer klotski (schema {found}; this one knows {}). It was left as \
         it is: upgrade klotski, or restore a backup from this version", .path.display(), MIGRATIONS.len()
    )]
    Newer { path: PathBuf, found: i64 },
    #[error("{} cannot be opened: {cause}. Check its permissions, the free space, and that no other program holds it", .path.display())]
    Unavailable { path: PathBuf, cause: sqlx::Error },
}

pub async fn open(folder: &Path) -> Result<(Store, Journal, Writer), OpenError> {
    let lock = lock(folder)?;
    let path = folder.join(DATABASE);
    let options = SqliteConnectOptions::new()
        .filename(&path)
        .synchronous(SqliteSynchronous::Full)
        .pragma("fullfsync", "ON")
        .busy_timeout(BUSY_TIMEOUT)
        .disable_statement_logging();
    prepare(&options, &path).await?;
    let readers = SqlitePoolOptions::new()
        .min_connections(1)
        .max_connections(3)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_timeout(5 * BUSY_TIMEOUT)
        .connect_lazy_with(options.clone());
    let (journal, writer) = Journal::new(options, lock);
    Ok((Store { readers }, journal, writer))
}

fn lock(folder: &Path) -> Result<File, OpenError> {
    let unusable = |cause: io::Error| OpenError::Folder { path: folder.to_owned(), cause };
    fs::create_dir_all(folder).map_err(unusable)?;
    let file =
        File::options().create(true).append(true).open(folder.join(LOCK)).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

/// Writes nothing to a file that is not a sound database of ours. One that needs no writing here is
/// left for [`Store::verify`], which can run beside the loading.
async fn prepare(options: &SqliteConnectOptions, path: &Path) -> Result<(), OpenError> {
    let failed = |cause: sqlx::Error| OpenError::from_sql(path, cause);
    let mut db = options.clone().create_if_missing(true).connect().await.map_err(failed)?;
    let found = version(&mut db).await.map_err(failed)?;
    let pending = usize::try_from(found).ok().and_then(|applied| MIGRATIONS.get(applied..));
    let pending = pending.ok_or(OpenError::Newer { path: path.to_owned(), found })?;
    let mode: String =
        sqlx::query_scalar("PRAGMA journal_mode").fetch_one(&mut db).await.map_err(failed)?;
    if !pending.is_empty() || mode != "wal" {
        verify(&mut db).await.map_err(|cause| OpenError::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        })?;
        migrate(&mut db, pending).await.map_err(failed)?;
    }
    db.close().await.map_err(failed)
}

pub(super) async fn verify(db: &mut SqliteConnection) -> Result<(), StoreError> {
    let verdict: String = sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(db).await?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(verdict.replace('\n', " "))) }
}

async fn version(db: &mut SqliteConnection) -> Result<i64, sqlx::Error> {
    match sqlx::query_scalar("SELECT COUNT(*) FROM sqlite_master").fetch_one(&mut *db).await? {
        0_i64 => Ok(0),
        _ => sqlx::query_scalar("SELECT version FROM schema_version").fetch_one(db).await,
    }
}

async fn migrate(db: &mut SqliteConnection, pending: &[&'static str]) -> Result<(), sqlx::Error> {
    sqlx::query("PRAGMA journal_mode = WAL").execute(&mut *db).await?;
    let mut transaction = db.begin().await?;
    for &migration in pending {
        sqlx::raw_sql(migration).execute(&mut *transaction).await?;
        sqlx::query("UPDATE schema_version SET version = version + 1")
            .execute(&mut *transaction)
            .await?;
    }
    transaction.commit().await
}

impl OpenError {
    fn from_sql(path: &Path, cause: sqlx::Error) -> Self {
        // SQLite's codes for a missing table, a corrupt page, and a file that is no database.
        const DAMAGE: [u32; 3] = [1, 11, 26];
        let code = cause.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
        if code.is_some_and(|code| DAMAGE.contains(&(code & 0xff)))
            || matches!(cause, sqlx::Error::RowNotFound)
        {
            Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
        } else {
            Self::Unavailable { path: path.to_owned(), cause }
        }
    }

    /// The same advice for a fault that shows only when the rows are read.
    pub fn unreadable(folder: &Path, cause: &StoreError) -> Self {
        Self::Damaged { path: folder.join(DATABASE), cause: cause.to_string() }
    }
}
