//! A connection to PostgreSQL, which pipelines its statements.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{join_all, poll_fn, try_join_all};
use futures::{Stream, TryFutureExt, TryStreamExt};
use tokio::sync::{OnceCell, mpsc};
use tokio::time::timeout;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{AsyncMessage, Client, Config, Notification, SimpleQueryMessage, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::AbortOnDropHandle;

use super::url::PostgresUrl;
use crate::store::error::StoreError;
use crate::store::query::{Query, Value};
use crate::store::rows::SqlRow;
use crate::sync::lock;

/// The settings that we rely on, whatever the host's defaults are:
///
/// - Each statement sees what was committed before it, so a transaction that has waited for a lock sees what the
///   holder wrote.
/// - A server that freezes in a transaction loses it before the others give up waiting for its locks.
/// - A commit that has been answered is on disk. A stricter setting, which also waits for replicas, stays.
const SETTINGS: &str = "SET default_transaction_isolation = 'read committed'; \
    SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '4s'; \
    SET client_min_messages = error; \
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// How long PostgreSQL may take to answer. This exceeds any wait for a lock, and catches a cut network, which
/// gives no error.
const SILENCE: Duration = Duration::from_secs(6);

/// How many notifications may wait to be read. Beyond that, they wait in PostgreSQL.
const WAITING_NOTIFICATIONS: usize = 64;

/// The notifications that a connection receives. The channel closes when the connection is lost.
pub type Notifications = mpsc::Receiver<Notification>;

pub struct Connection {
    client: Client,
    /// The statements that have been prepared, or are being, by their text.
    statements: Mutex<HashMap<Cow<'static, str>, Arc<OnceCell<Statement>>>>,
    /// The task that owns the socket.
    driver: AbortOnDropHandle<()>,
}

impl Connection {
    /// Connects to the first of the URL's hosts that will have us.
    pub async fn open(url: &PostgresUrl) -> Result<(Self, Notifications), StoreError> {
        let (db, notifications) = Self::open_unconfigured(url).await?;
        within_network_timeout(db.run(SETTINGS)).await?;
        Ok((db, notifications))
    }

    /// Fails if `url` leads to a pooler that does not give each connection a session of its own. Such a pooler
    /// either serves two connections from one process, or moves a connection between processes.
    pub async fn check_for_pooling(url: &PostgresUrl) -> Result<(), StoreError> {
        let (first, _) = Self::open_unconfigured(url).await?;
        let (second, _) = Self::open_unconfigured(url).await?;
        let (before, after) = (first.process().await?, first.process().await?);
        let other = second.process().await?;
        tokio::join!(first.close(), second.close());
        if before == after && before != other { Ok(()) } else { Err(StoreError::Pooled) }
    }

    /// Returns the id of the PostgreSQL process that answers.
    async fn process(&self) -> Result<Option<String>, StoreError> {
        let query = self.client.simple_query("SELECT pg_backend_pid()").err_into();
        Ok(within_network_timeout(query).await?.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        }))
    }

    async fn open_unconfigured(url: &PostgresUrl) -> Result<(Self, Notifications), StoreError> {
        let (tls, mut failure) = (url.tls.connector().await?, silent());
        for config in url.configs().await {
            let patience = url.connect_timeout.unwrap_or(SILENCE);
            let cause = match timeout(patience, Self::connect(&config, tls.clone())).await {
                Ok(Ok(opened)) => return Ok(opened),
                Ok(Err(cause)) => cause,
                Err(_) => silent(),
            };
            // A host's refusal, as of a password, says more than that a later host is down.
            if failure.state().is_none() {
                failure = cause;
            }
        }
        Err(failure)
    }

    async fn connect(
        config: &Config,
        tls: MakeRustlsConnect,
    ) -> Result<(Self, Notifications), StoreError> {
        let (client, mut socket) = config.connect(tls).await?;
        let (sender, notifications) = mpsc::channel(WAITING_NOTIFICATIONS);
        let driver = AbortOnDropHandle::new(tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                if let AsyncMessage::Notification(notification) = message {
                    let _ = sender.send(notification).await;
                }
            }
        }));
        Ok((Self { client, statements: Mutex::default(), driver }, notifications))
    }

    pub async fn run(&self, statements: &str) -> Result<(), StoreError> {
        Ok(self.client.batch_execute(statements).await?)
    }

    pub async fn execute(&self, query: &Query) -> Result<u64, StoreError> {
        self.execute_prepared(query, self.prepare(query).await?).await
    }

    pub async fn execute_all(&self, queries: &[Query]) -> Result<(), StoreError> {
        // A query is sent when it is first polled, if its statement is ready. So all must be ready first.
        let statements = try_join_all(queries.iter().map(|query| self.prepare(query))).await?;
        let sent = queries.iter().zip(statements);
        let results =
            join_all(sent.map(|(query, statement)| self.execute_prepared(query, statement)));
        results.await.into_iter().try_for_each(|result| result.map(drop))
    }

    pub async fn fetch_all(&self, query: &Query) -> Result<Vec<SqlRow>, StoreError> {
        let rows = match self.prepare(query).await? {
            Some(statement) => self.client.query_raw(&statement, values(query)).await?,
            None => self.client.query_typed_raw(&query.sql, typed_values(query)).await?,
        };
        Ok(rows.map_ok(SqlRow::Postgres).try_collect().await?)
    }

    pub fn stream(&self, query: Query) -> impl Stream<Item = Result<SqlRow, StoreError>> + Send {
        let rows =
            async move { self.client.query_typed_raw(&query.sql, typed_values(&query)).await };
        rows.try_flatten_stream().map_ok(SqlRow::Postgres).err_into()
    }

    pub fn is_closed(&self) -> bool {
        self.client.is_closed()
    }

    pub async fn close(self) {
        drop(self.client);
        let _ = timeout(SILENCE, self.driver).await;
    }

    /// Returns the prepared statement of a query that is cached. Those who ask while it is being prepared share it.
    async fn prepare(&self, query: &Query) -> Result<Option<Statement>, StoreError> {
        if !query.is_cached {
            return Ok(None);
        }
        let cell = Arc::clone(lock(&self.statements).entry(query.sql.clone()).or_default());
        let prepare = || async {
            let types: Vec<_> = query.parameters.iter().map(|value| typed(value).1).collect();
            self.client.prepare_typed(&query.sql, &types).await
        };
        Ok(Some(cell.get_or_try_init(prepare).await?.clone()))
    }

    async fn execute_prepared(
        &self,
        query: &Query,
        statement: Option<Statement>,
    ) -> Result<u64, StoreError> {
        Ok(match statement {
            Some(statement) => self.client.execute_raw(&statement, values(query)).await?,
            None => self.client.execute_typed(&query.sql, &typed_values(query)).await?,
        })
    }
}

fn typed(value: &Value) -> (&(dyn ToSql + Sync), Type) {
    match value {
        Value::Integer(integer) => (integer, Type::INT8),
        Value::Text(text) => (text, Type::TEXT),
    }
}

fn typed_values(query: &Query) -> Vec<(&(dyn ToSql + Sync), Type)> {
    query.parameters.iter().map(typed).collect()
}

fn values(query: &Query) -> Vec<&(dyn ToSql + Sync)> {
    query.parameters.iter().map(|value| typed(value).0).collect()
}

/// Awaits `step`, and fails if PostgreSQL has not answered in time. The connection must then be dropped.
pub async fn within_network_timeout<T>(
    step: impl Future<Output = Result<T, StoreError>>,
) -> Result<T, StoreError> {
    timeout(SILENCE, step).await.map_err(|_| silent())?
}

fn silent() -> StoreError {
    io::Error::new(io::ErrorKind::TimedOut, "PostgreSQL does not answer").into()
}
