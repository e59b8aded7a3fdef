//! Opens the database: checks it, brings its schema up to date and loads it.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use super::contents::Contents;
use super::database::Database;
use super::error::{Blame, StoreError};
use super::feed::{self, Follower, Mirrors, Update};
use super::file::{self, DatabaseFile};
use super::postgres::explain_tls_failure;
use super::readers::Readers;
use super::rows::Columns;
use super::writer::Writer;
use super::{Connection, Query, Store, channels, queue, schema, sql};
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

/// Returns whether the database has none of our tables yet.
pub async fn is_empty(database: &Database) -> Result<bool, OpenError> {
    let version = async { schema::version(database, &database.connect_first().await?).await };
    Ok(version.await.map_err(|cause| OpenError::new(database, cause))? == 0)
}

async fn load(database: Arc<Database>) -> Result<Opened, StoreError> {
    let file = match &*database {
        Database::Sqlite(path) => Some((path, file::create(path)?)),
        Database::Postgres(_) => None,
    };
    let db = database.connect_first().await?;
    let is_verified = prepare(&database, &db).await?;
    let readers = Arc::new(Readers::open(Arc::clone(&database)).await?);
    let position = feed::head(&db).await?;
    let checked = async { if is_verified { Ok(()) } else { verify_all_but_games(&db).await } };
    let (contents, ()) = tokio::try_join!(Contents::load(&database), checked)?;
    let mirrors = Mirrors::load(&db).await?;
    let cookie_secret = sql!("SELECT secret FROM secrets WHERE name = 'cookies'").text(&db).await?;
    let channel = channels::name(&database, &db).await?;
    let file = match file {
        Some((path, handle)) => Some(DatabaseFile::guard(path, handle, db).await?),
        None => {
            db.close().await;
            None
        }
    };
    let (sender, updates) = mpsc::channel(UPDATES);
    let follower = Follower::new(position, Arc::clone(&database), sender, mirrors.clone());
    let (queue, inbox) = queue::new();
    let store = Store {
        server: ServerId::random(),
        cookie_secret: cookie_secret.into(),
        channel: channel.into(),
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
pub(super) async fn prepare(database: &Database, db: &Connection) -> Result<bool, StoreError> {
    if !database.is_shared() {
        let found = schema::version(database, db).await?;
        let mode = sql!("PRAGMA journal_mode").text(db).await?;
        if found >= schema::KNOWN && mode == "wal" {
            return Ok(false);
        }
        verify(db).await?;
        db.run("PRAGMA journal_mode = WAL").await?;
    }
    schema::lock(database, db).await?;
    schema::migrate(database, db).await?;
    db.run("COMMIT").await?;
    if !database.is_shared() {
        // A migration can leave a log that is larger than the database.
        db.run("PRAGMA wal_checkpoint(TRUNCATE)").await?;
    }
    Ok(true)
}

/// Reads every page of a file, looking for damage.
pub(super) async fn verify(db: &Connection) -> Result<(), StoreError> {
    judge(&Query::new(QUICK_CHECK).text(db).await?)
}

/// Looks for damage in every table but `games`, which would make a start slower with each game played.
async fn verify_all_but_games(db: &Connection) -> Result<(), StoreError> {
    let check = sql!(
        "SELECT quick_check FROM sqlite_master, pragma_quick_check(name) \
         WHERE type = 'table' AND name <> 'games'",
    );
    check.fetch_all(db).await?.iter().try_for_each(|row| judge(row.text(0)?))
}

/// SQLite's integrity check. It returns one row, for [`judge`].
pub(super) const QUICK_CHECK: &str = "PRAGMA quick_check(1)";

/// Turns the row from [`QUICK_CHECK`] into an error, unless it is `ok`.
pub(super) fn judge(verdict: &str) -> Result<(), StoreError> {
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
        "{database} cannot be used: {cause}. Check that PostgreSQL is running there, that the database \
         exists and its user may create tables, and the URL's password, sslmode and options"
    )]
    Unreachable { database: Database, cause: StoreError },
    #[error("{database} cannot be reached by TLS: {fault}")]
    Insecure { database: Database, fault: String },
    #[error(transparent)]
    Blocked(StoreError),
}

impl OpenError {
    pub(super) fn new(database: &Database, cause: StoreError) -> Self {
        let database = database.clone();
        if let StoreError::Postgres(error) = &cause
            && let Some(fault) = explain_tls_failure(error)
        {
            return Self::Insecure { database, fault };
        }
        match (&cause, cause.blame()) {
            (&StoreError::Newer(found), _) => Self::Newer { database, found },
            (
                StoreError::OlderServers(_)
                | StoreError::Encoding(_)
                | StoreError::TlsFile { .. }
                | StoreError::Pooled
                | StoreError::ForeignTable(_)
                | StoreError::HiddenSchema(_)
                | StoreError::NoSchema,
                _,
            ) => Self::Blocked(cause),

            (_, Blame::Machine | Blame::Contention) if database.is_shared() => {
                Self::Unreachable { database, cause }
            }
            (_, Blame::Machine | Blame::Contention) => Self::Unavailable { database, cause },
            (_, Blame::Database | Blame::Values) => Self::Damaged { database, cause },
        }
    }
}
