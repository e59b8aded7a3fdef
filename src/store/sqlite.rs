//! A connection to SQLite, whose calls block and so run on tokio's blocking threads.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use futures::{Stream, StreamExt, stream};
use rusqlite::types::{self, ValueRef};
use rusqlite::{OpenFlags, Statement};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use super::error::StoreError;
use super::query::{Query, Value};
use super::rows::SqlRow;
use crate::sync::lock;

/// The busy timeout is short so that players soon hear of a locked file. The writer goes on retrying.
const SETTINGS: &str = "PRAGMA busy_timeout = 1000; PRAGMA synchronous = FULL; \
                        PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON";

/// How many statements stay prepared. This is room for all that the writer runs often.
const CACHED_STATEMENTS: usize = 128;

/// How many rows a stream may read ahead of its consumer.
const ROWS_AHEAD: usize = 1024;

pub struct Connection {
    db: Arc<Mutex<rusqlite::Connection>>,
    /// Whether statements run on the caller's thread.
    blocks: bool,
}

impl Connection {
    /// Opens a file that exists.
    pub async fn open(path: &Path) -> Result<Self, StoreError> {
        // SQLite would take a relative path that begins with `file:` for a URI.
        let path = std::path::absolute(path)?;
        let open = move || {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let db = rusqlite::Connection::open_with_flags(path, flags)?;
            db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
            db.execute_batch(SETTINGS)?;
            Ok(Self { db: Arc::new(Mutex::new(db)), blocks: false })
        };
        spawn_blocking(open).await.map_err(io::Error::other)?
    }

    /// Makes statements run on the caller's thread, which must be one that may block. That saves two switches of
    /// thread for each, which cost more than most statements do.
    pub fn blocking(self) -> Self {
        Self { blocks: true, ..self }
    }

    pub async fn run(&self, statements: String) -> Result<(), StoreError> {
        self.call(move |db| db.execute_batch(&statements)).await
    }

    pub async fn execute(&self, query: Query) -> Result<u64, StoreError> {
        self.call(move |db| for_each_row(db, &query, |_| true).map(|()| db.changes())).await
    }

    pub async fn execute_all(&self, queries: Vec<Query>) -> Result<(), StoreError> {
        self.call(move |db| queries.iter().try_for_each(|query| for_each_row(db, query, |_| true)))
            .await
    }

    pub async fn fetch_all(&self, query: Query) -> Result<Vec<SqlRow>, StoreError> {
        self.call(move |db| {
            let mut rows = Vec::new();
            for_each_row(db, &query, |row| {
                rows.push(row);
                true
            })?;
            Ok(rows)
        })
        .await
    }

    pub fn stream(&self, query: Query) -> impl Stream<Item = Result<SqlRow, StoreError>> + Send {
        let (sender, mut rows) = mpsc::channel(ROWS_AHEAD);
        let reading =
            self.spawn(move |db| for_each_row(db, &query, |row| sender.blocking_send(row).is_ok()));
        let failure = stream::once(reading).filter_map(|read| async { read.err().map(Err) });
        stream::poll_fn(move |cx| rows.poll_recv(cx)).map(Ok).chain(failure)
    }

    /// Closes the connection. The last one to close moves the write-ahead log into the file, which takes a while.
    pub async fn close(self) {
        let _ = spawn_blocking(move || drop(self)).await;
    }

    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&rusqlite::Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        if self.blocks { Ok(work(&lock(&self.db))?) } else { self.spawn(work).await }
    }

    /// Starts `work` on a blocking thread, and returns a future of its result.
    fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&rusqlite::Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T, StoreError>> {
        let db = Arc::clone(&self.db);
        let work = spawn_blocking(move || work(&lock(&db)));
        async { Ok(work.await.map_err(io::Error::other)??) }
    }
}

/// Runs `query`, and passes its rows to `take` for as long as that returns `true`.
fn for_each_row(
    db: &rusqlite::Connection,
    query: &Query,
    take: impl FnMut(SqlRow) -> bool,
) -> rusqlite::Result<()> {
    // To SQLite, `$2` is a name, and is numbered by where it first appears. `?2` is the second parameter.
    let sql = query.sql.replace('$', "?");
    if query.is_cached {
        step(&mut *db.prepare_cached(&sql)?, &query.parameters, take)
    } else {
        step(&mut db.prepare(&sql)?, &query.parameters, take)
    }
}

fn step(
    statement: &mut Statement<'_>,
    parameters: &[Value],
    mut take: impl FnMut(SqlRow) -> bool,
) -> rusqlite::Result<()> {
    for (number, value) in (1..).zip(parameters) {
        match value {
            Value::Integer(integer) => statement.raw_bind_parameter(number, integer)?,
            Value::Text(text) => statement.raw_bind_parameter(number, text)?,
        }
    }
    let (width, mut rows) = (statement.column_count(), statement.raw_query());
    while let Some(row) = rows.next()? {
        let values = (0..width).map(|column| row.get_ref(column).map(to_owned));
        if !take(SqlRow::Sqlite(values.collect::<Result<_, _>>()?)) {
            break;
        }
    }
    Ok(())
}

/// Copies a value out of its row. Text that is not UTF-8 becomes a blob, so that reading it fails.
fn to_owned(value: ValueRef<'_>) -> types::Value {
    match value {
        ValueRef::Null => types::Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) => real.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            String::from_utf8(bytes.to_vec()).map_or_else(|bad| bad.into_bytes().into(), Into::into)
        }
    }
}
