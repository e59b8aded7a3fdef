//! The connections for queries that need not wait behind writes.
//!
//! sqlx's pool waits without a limit on a connection that is given back, so a network that falls silent
//! could take all of them for good.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::BoxFuture;
use sqlx::Connection as _;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;
use tracing::{info, warn};

use super::Connection;
use super::database::Database;
use super::error::StoreError;
use crate::sync::lock;

/// Two readers leave one for players while housekeeping has the other.
const READERS: u32 = 2;
const WAIT: Duration = Duration::from_secs(5);

pub(super) struct Readers {
    database: Arc<Database>,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
    /// Whether the last read failed, so that an outage is logged only once.
    is_failing: AtomicBool,
}

impl Readers {
    /// Opens all the connections now, so that a crowd of players cannot leave them without descriptors.
    pub async fn open(database: Arc<Database>) -> Result<Self, StoreError> {
        let mut idle = Vec::new();
        for _ in 0..READERS {
            idle.push(database.connect().await?);
        }
        let turns = Semaphore::new(idle.len());
        Ok(Self { database, idle: idle.into(), turns, is_failing: false.into() })
    }

    pub async fn read<T>(
        &self,
        read: impl FnOnce(&mut Connection) -> BoxFuture<'_, Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let found = async {
            let (_turn, mut db) =
                timeout(WAIT, self.take()).await.map_err(|_| StoreError::NoReader)??;
            let found = self.database.with_timeout(read(&mut db)).await;
            if !(self.database.is_shared() && found.as_ref().is_err_and(StoreError::is_transient)) {
                lock(&self.idle).push(db);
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

    async fn take(&self) -> Result<(SemaphorePermit<'_>, Connection), StoreError> {
        let turn = self.turns.acquire().await.map_err(|_| StoreError::NoReader)?;
        let idle = lock(&self.idle).pop();
        if let Some(mut db) = idle
            && (!self.database.is_shared() || db.ping().await.is_ok())
        {
            return Ok((turn, db));
        }
        Ok((turn, self.database.connect().await?))
    }

    /// Closes the connections, after waiting for those that are in use.
    pub async fn close(&self) {
        let _turns = self.turns.acquire_many(READERS).await;
        self.turns.close();
        let idle = std::mem::take(&mut *lock(&self.idle));
        for db in idle {
            let _ = db.close().await;
        }
    }
}
