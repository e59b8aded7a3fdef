//! Opens the database: checks it, brings its schema up to date and loads it.

use std::sync::Arc;

use sqlx::Executor as _;
use tokio::sync::{mpsc, watch};

use super::contents::Contents;
use super::database::Database;
use super::error::{Blame, StoreError};
use super::feed::{self, Follower, Mirrors, Update};
use super::file::{self, DatabaseFile};
use super::readers::Readers;
use super::writer::Writer;
use super::{Connection, Store, queue, schema};
use crate::clock::Timestamp;
use crate::model::{Fewest, ServerId};
use crate::puzzle::Fingerprint;

/// The capacity of the channel of updates. The leaderboard never waits, so it is seldom even one behind.
const UPDATES: usize = 16;

/// An open database, its writer, and the data that is loaded at the start.
pub struct Opened {
    pub store: Store,
    pub writer: Writer,
    pub contents: Contents,
    pub optima: Vec<(Fingerprint, Fewest)>,
    pub ways: Vec<(Fingerprint, String)>,
    pub arrivals: Vec<(Fingerprint, Timestamp)>,
    /// The changes that come after `contents`.
    pub updates: mpsc::Receiver<Update>,
}

pub async fn open(database: Database) -> Result<Opened, OpenError> {
    let database = Arc::new(database);
    load(Arc::clone(&database)).await.map_err(|cause| OpenError::new(&database, cause))
}

/// Returns whether the database has no tables yet.
pub async fn is_empty(database: &Database) -> Result<bool, OpenError> {
    let version = async { schema::version(database, &mut database.connect().await?).await };
    Ok(version.await.map_err(|cause| OpenError::new(database, cause))? == 0)
}

async fn load(database: Arc<Database>) -> Result<Opened, StoreError> {
    let file = match &*database {
        Database::Sqlite(path) => Some((path, file::create(path)?)),
        Database::Postgres(_) => None,
    };
    let mut db = database.connect().await?;
    let is_verified = prepare(&database, &mut db).await?;
    let readers = Arc::new(Readers::open(Arc::clone(&database)).await?);
    let position = feed::head(&mut db).await?;
    let checked = async { if is_verified { Ok(()) } else { verify_all_but_games(&mut db).await } };
    let (contents, ()) = tokio::try_join!(Contents::load(&database), checked)?;
    let mirrors = Mirrors::load(&mut db).await?;
    let secret = sqlx::query_scalar("SELECT secret FROM secrets WHERE name = 'cookies'");
    let cookie_secret: String = secret.fetch_one(&mut db).await?;
    let file = match file {
        Some((path, handle)) => Some(DatabaseFile::guard(path, handle, db).await?),
        None => None,
    };
    let (sender, updates) = mpsc::channel(UPDATES);
    let follower = Follower::new(position, Arc::clone(&database), sender, mirrors.clone());
    let (queue, inbox) = queue::new();
    let store = Store {
        server: ServerId::random(),
        cookie_secret: cookie_secret.into(),
        database,
        readers,
        queue,
        mirrors,
        growth: Arc::default(),
        unwritten_plays: Default::default(),
        unwritten_turnout: Default::default(),
        unrenewed: watch::Sender::default(),
    };
    let writer = Writer::new(&store, inbox, file, follower).await?;
    let optima = store.optima().await?;
    let ways = store.ways(&optima, &contents.results).await?;
    let arrivals = store.arrivals().await?;
    Ok(Opened { optima, ways, arrivals, store, writer, contents, updates })
}

/// Migrates the database, and returns whether it is known to be sound. An SQLite file is verified before
/// anything is written to it. One that needs no writing is left for the caller to verify while loading.
pub(super) async fn prepare(database: &Database, db: &mut Connection) -> Result<bool, StoreError> {
    if !database.is_shared() {
        let found = schema::version(database, db).await?;
        let mode: String = sqlx::query_scalar("PRAGMA journal_mode").fetch_one(&mut *db).await?;
        if found >= schema::KNOWN && mode == "wal" {
            return Ok(false);
        }
        verify(db).await?;
        db.execute("PRAGMA journal_mode = WAL").await?;
    }
    let mut transaction = schema::lock(database, db).await?;
    schema::migrate(database, &mut transaction).await?;
    transaction.commit().await?;
    if !database.is_shared() {
        // A migration can leave a log that is larger than the database.
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
    }
    Ok(true)
}

/// Reads every page of a file, looking for damage.
pub(super) async fn verify(db: &mut Connection) -> Result<(), StoreError> {
    judge(sqlx::query_scalar(QUICK_CHECK).fetch_one(db).await?)
}

/// Looks for damage in every table but `games`, which would make a start slower with each game played.
async fn verify_all_but_games(db: &mut Connection) -> Result<(), StoreError> {
    let check = sqlx::query_scalar(
        "SELECT quick_check FROM sqlite_master, pragma_quick_check(name) \
         WHERE type = 'table' AND name <> 'games'",
    );
    check.fetch_all(db).await?.into_iter().try_for_each(judge)
}

/// SQLite's integrity check. It returns one row, for [`judge`].
pub(super) const QUICK_CHECK: &str = "PRAGMA quick_check(1)";

/// Turns the row from [`QUICK_CHECK`] into an error, unless it is `ok`.
pub(super) fn judge(verdict: String) -> Result<(), StoreError> {
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(verdict.replace('\n', " "))) }
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(
        "{database} is damaged or is not a klotski database ({cause}). It was left as it is: \
         restore a backup, or {}", if database.is_shared() { "name an empty database" } else { "move it aside to start afresh" }
    )]
    Damaged { database: Database, cause: StoreError },
    #[error(
        "{database} was written by a newer klotski (schema {found}; this one knows {}). It was left \
         as it is: upgrade klotski, or restore a backup from this version",
        schema::KNOWN
    )]
    Newer { database: Database, found: i64 },
    #[error(
        "{database} cannot be opened: {cause}. Check its permissions, the free space, the limit on open \
         files (ulimit -n), and that no other program holds it"
    )]
    Unavailable { database: Database, cause: StoreError },
    #[error(
        "{database} cannot be used: {}. Check that PostgreSQL is running there, that the database \
         exists and its user may create tables, and the URL's password and sslmode", cause.brief()
    )]
    Unreachable { database: Database, cause: StoreError },
    #[error(
        "{database} cannot be reached by TLS ({fault}). PostgreSQL needs ssl = on, and a certificate for \
         the URL's host that is signed by one of the system's roots or by sslrootcert=FILE"
    )]
    Insecure { database: Database, fault: String },
    #[error(transparent)]
    Blocked(StoreError),
}

impl OpenError {
    pub(super) fn new(database: &Database, cause: StoreError) -> Self {
        let database = database.clone();
        match (&cause, cause.blame()) {
            (&StoreError::Newer(found), _) => Self::Newer { database, found },
            (
                StoreError::OlderServers(_) | StoreError::Encoding(_) | StoreError::TlsFile { .. },
                _,
            ) => Self::Blocked(cause),
            (_, Blame::Machine) if database.is_shared() => match cause.tls_fault() {
                Some(fault) => Self::Insecure { database, fault },
                None => Self::Unreachable { database, cause },
            },
            (_, Blame::Machine) => Self::Unavailable { database, cause },
            (_, Blame::Database | Blame::Values) => Self::Damaged { database, cause },
        }
    }
}
