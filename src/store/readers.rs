//! The connections for queries that need not wait behind writes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tracing::{info, warn};

use super::Connection;
use super::database::Database;
use super::error::StoreError;
use crate::sync::lock;

/// Two readers leave one for players while housekeeping has the other.
const READERS: u32 = 2;

/// How many reads may be under way on each connection to PostgreSQL, where they share their round trips.
const PIPELINED_READS: u32 = 32;

const WAIT: Duration = Duration::from_secs(5);

pub(super) struct Readers {
    database: Arc<Database>,
    /// Each read that is under way holds a clone of its connection.
    connections: Mutex<Vec<Arc<Connection>>>,
    /// Held while choosing a connection, so that one which was lost is replaced only once.
    connecting: tokio::sync::Mutex<()>,
    turns: Semaphore,
    most_turns: u32,
    /// Whether the last read failed, so that an outage is logged only once.
    is_failing: AtomicBool,
}

impl Readers {
    /// Opens all the connections now, so that a crowd of players cannot leave them without descriptors.
    pub async fn open(database: Arc<Database>) -> Result<Self, StoreError> {
        let mut connections = Vec::new();
        for _ in 0..READERS {
            connections.push(Arc::new(database.connect().await?));
        }
        let most_turns = READERS * if database.is_shared() { PIPELINED_READS } else { 1 };
        Ok(Self {
            database,
            connections: connections.into(),
            connecting: Default::default(),
            turns: Semaphore::new(most_turns as usize),
            most_turns,
            is_failing: false.into(),
        })
    }

    pub async fn read<T>(
        &self,
        read: impl FnOnce(&Connection) -> BoxFuture<'_, Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let found = async {
            let take = async {
                let turn = self.turns.acquire().await.map_err(|_| StoreError::NoReader)?;
                Ok::<_, StoreError>((turn, self.connecting.lock().await))
            };
            let (_turn, connecting) =
                timeout(WAIT, take).await.map_err(|_| StoreError::NoReader)??;
            let db = self.least_busy().await?;
            drop(connecting);
            let found = self.database.with_timeout(read(&db)).await;
            // A network that has fallen silent has taken the other connections too.
            if self.database.is_shared() && found.as_ref().is_err_and(StoreError::is_transient) {
                lock(&self.connections).clear();
            }
            found
        };
        let found = found.await;
        let failure = found.as_ref().err().filter(|cause| cause.is_transient());
        match (failure, self.is_failing.swap(failure.is_some(), Ordering::Relaxed)) {
            (Some(cause), false) => warn!(%cause, "the database cannot be read"),
            (None, true) => info!("the database can be read again"),
            _ => {}
        }
        found
    }

    /// Returns the connection with the fewest reads under way, or a new one if one has been lost.
    async fn least_busy(&self) -> Result<Arc<Connection>, StoreError> {
        {
            let mut connections = lock(&self.connections);
            connections.retain(|db| !db.is_closed());
            let least_busy = connections.iter().min_by_key(|db| Arc::strong_count(db));
            if let Some(db) = least_busy.filter(|_| connections.len() == READERS as usize) {
                return Ok(Arc::clone(db));
            }
        }
        let db = Arc::new(self.database.connect().await?);
        lock(&self.connections).push(Arc::clone(&db));
        Ok(db)
    }

    /// Closes the connections, after waiting for those that are in use.
    pub async fn close(&self) {
        let _turns = self.turns.acquire_many(self.most_turns).await;
        self.turns.close();
        let connections = std::mem::take(&mut *lock(&self.connections));
        for db in connections.into_iter().filter_map(Arc::into_inner) {
            db.close().await;
        }
    }
}
