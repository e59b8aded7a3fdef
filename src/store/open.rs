//! Opens the database: checks it, brings its schema up to date and loads it.

use std::sync::Arc;

use sqlx::Executor as _;
use tokio::sync::{mpsc, watch};

use super::feed::{self, Follower, Mirrors};
use super::file::{self, DatabaseFile};
use super::readers::Readers;
use super::{
    Connection, Contents, Database, OpenError, Store, StoreError, Update, Writer, queue, schema,
};
use crate::clock::Timestamp;
use crate::model::{Fewest, ServerId};
use crate::puzzle::Fingerprint;

/// The leaderboard never waits for anything, so it is seldom even one behind.
const UPDATES: usize = 16;

pub struct Opened {
    pub store: Store,
    pub writer: Writer,
    pub contents: Contents,
    pub optima: Vec<(Fingerprint, Fewest)>,
    pub ways: Vec<(Fingerprint, String)>,
    pub arrivals: Vec<(Fingerprint, Timestamp)>,
    /// All that happens after `contents`.
    pub updates: mpsc::Receiver<Update>,
}

pub async fn open(database: Database) -> Result<Opened, OpenError> {
    let database = Arc::new(database);
    load(Arc::clone(&database)).await.map_err(|cause| OpenError::new(&database, cause))
}

/// Whether it has no tables yet.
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
    let checked = async { if is_verified { Ok(()) } else { verify(&mut db).await } };
    let (contents, ()) = tokio::try_join!(Contents::load(&database), checked)?;
    let mirrors = Mirrors::load(&mut db).await?;
    let file = match file {
        Some((path, handle)) => Some(DatabaseFile::guard(path, handle, db).await?),
        None => None,
    };
    let (sender, updates) = mpsc::channel(UPDATES);
    let follower = Follower::new(position, Arc::clone(&database), sender, mirrors.clone());
    let (queue, inbox) = queue::new();
    let store = Store {
        server: ServerId::random(),
        database,
        readers,
        queue,
        mirrors,
        unwritten_plays: Default::default(),
        unrenewed: watch::Sender::default(),
    };
    let writer = Writer::new(&store, inbox, file, follower).await?;
    let optima = store.optima().await?;
    let ways = store.ways(&optima, &contents.results).await?;
    let arrivals = store.arrivals().await?;
    Ok(Opened { optima, ways, arrivals, store, writer, contents, updates })
}

/// Writes nothing to a file that is not a sound database of ours. It says whether the database is known
/// to be sound: a file that needs no writing can be checked beside the loading.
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
    Ok(true)
}

/// Reads every page of a file, looking for damage.
pub(super) async fn verify(db: &mut Connection) -> Result<(), StoreError> {
    judge(sqlx::query_scalar(QUICK_CHECK).fetch_one(db).await?)
}

/// Gives one row, for [`judge`].
pub(super) const QUICK_CHECK: &str = "PRAGMA quick_check(1)";

pub(super) fn judge(verdict: String) -> Result<(), StoreError> {
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(verdict.replace('\n', " "))) }
}
