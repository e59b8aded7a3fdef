//! Heartbeats and notifications between servers that share a PostgreSQL database.
//!
//! A notification reaches the servers that are listening at the time, in commit order. Its payload must
//! be under 8,000 bytes, so a longer text is sent in parts, which share a commit and arrive together.

use std::time::Duration;

use futures::FutureExt;
use sqlx::postgres::{PgListener, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Executor as _, PgConnection};
use tokio::time::{Instant, sleep, timeout};

use super::database::{Database, PostgresUrl, within_network_timeout};
use super::error::{StoreError, WriteError};
use super::heartbeat::{About, HEARTBEAT, Heartbeat, LIFE, alive, is_alive};
use super::{Connection, Store, schema};
use crate::model::ServerId;

/// How long a flush waits for a dead server to drop out, or for a busy one to catch up.
const LONGEST_LAG: Duration = Duration::from_secs(30);

const FEED: &str = "klotski_feed";
const PRESENCE: &str = "klotski_lobby";
/// The most text in one notification. This leaves room for the sender's id and the part number.
const PART_BYTES: usize = 7900;

/// Wakes the other servers' followers when this transaction commits.
pub(super) async fn announce_commit(db: &mut Connection, by: ServerId) -> Result<(), sqlx::Error> {
    let notify = sqlx::query("SELECT 1 FROM pg_notify($1, $2)").bind(FEED).bind(by.0.to_string());
    notify.execute(db).await.map(drop)
}

/// Opens the connections by which this server and the others hear of each other.
#[derive(Clone)]
pub struct Channels {
    url: PostgresUrl,
    store: Store,
}

impl Store {
    /// Returns the channels to other servers, or `None` if the database is SQLite.
    pub fn channels(&self) -> Option<Channels> {
        let Database::Postgres(url) = &*self.database else { return None };
        Some(Channels { url: url.clone(), store: self.clone() })
    }

    /// Waits until every server's heartbeat shows that it has written what it has queued now, then calls
    /// [`Self::flush`].
    pub async fn flush_everywhere(&self) -> Result<(), WriteError> {
        let began = Instant::now();
        while self.is_shared() {
            let waited = began.elapsed();
            let rows =
                self.read(|db| async { Ok(sqlx::query_as(alive()).fetch_all(db).await?) }.boxed());
            let mut beats = rows
                .await
                .map_err(|_| WriteError::Unavailable)?
                .into_iter()
                .map(Heartbeat::from_row);
            if beats.all(|beat| beat.server == self.server || beat.lag() < waited) {
                break;
            } else if waited > LONGEST_LAG {
                return Err(WriteError::Waiting);
            }
            sleep(HEARTBEAT / 8).await;
        }
        self.flush().await
    }
}

impl Channels {
    pub async fn sender(&self) -> Result<Sender, StoreError> {
        let mut db = within_network_timeout(self.url.options()?.connect()).await?;
        // Heartbeats and notifications are not worth a wait for the disk.
        within_network_timeout(db.execute("SET synchronous_commit = off")).await?;
        Ok(Sender { db, id: self.store.server })
    }

    pub async fn listener(&self) -> Result<Listener, StoreError> {
        let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(self.url.options()?);
        let mut notifications = within_network_timeout(PgListener::connect_with(&pool)).await?;
        // A silent reconnection would hide that notifications may have been missed.
        notifications.eager_reconnect(false);
        within_network_timeout(notifications.listen_all([FEED, PRESENCE])).await?;
        Ok(Listener { notifications, store: self.store.clone() })
    }
}

/// The connection that sends notifications and heartbeats. Drop it after any error.
pub struct Sender {
    db: PgConnection,
    id: ServerId,
}

impl Sender {
    pub async fn send(&mut self, mut text: &str) -> Result<(), StoreError> {
        let mut parts = Vec::new();
        while !text.is_empty() {
            let part;
            (part, text) = text.split_at(text.floor_char_boundary(PART_BYTES));
            // The parts are numbered, as PostgreSQL would merge two identical notifications. The last is
            // 0.
            let number = if text.is_empty() { 0 } else { parts.len() + 1 };
            parts.push(format!("{} {number} {part}", self.id.0));
        }
        let notify = sqlx::query("SELECT pg_notify($1, part) FROM UNNEST($2::TEXT[]) AS part");
        within_network_timeout(notify.bind(PRESENCE).bind(parts).execute(&mut self.db))
            .await
            .map(drop)
    }

    /// Writes this server's heartbeat, and returns those of all live servers.
    pub async fn beat(&mut self, about: &About) -> Result<Vec<Heartbeat>, StoreError> {
        let about = serde_json::to_string(about).map_err(|_| StoreError::Malformed("servers"))?;
        let beat = sqlx::query(
            "INSERT INTO servers (id, seen_at, known_schema, about) \
             VALUES ($1, EXTRACT(EPOCH FROM NOW()) * 1000, $2, $3) \
             ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, about = $3",
        );
        within_network_timeout(
            beat.bind(self.id.0).bind(schema::KNOWN).bind(about).execute(&mut self.db),
        )
        .await?;
        let rows = within_network_timeout(sqlx::query_as(alive()).fetch_all(&mut self.db)).await?;
        Ok(rows.into_iter().map(Heartbeat::from_row).collect())
    }

    /// Deletes the heartbeats of this server and of any dead ones.
    pub async fn leave(mut self) -> Result<(), StoreError> {
        let delete = format!("DELETE FROM servers WHERE id = $1 OR NOT {}", is_alive());
        let delete = sqlx::query(AssertSqlSafe(delete)).bind(self.id.0);
        within_network_timeout(delete.execute(&mut self.db)).await?;
        within_network_timeout(sqlx::Connection::close(self.db)).await
    }
}

/// The connection that receives other servers' notifications.
pub struct Listener {
    notifications: PgListener,
    store: Store,
}

impl Listener {
    /// Returns the next text from another server. Feed notifications on the way wake the feed's follower.
    ///
    /// Returns `None` when the connection is lost. Each server sends something at each heartbeat, so a
    /// long silence counts as a lost connection.
    pub async fn next(&mut self) -> Option<(ServerId, String)> {
        let mut text = String::new();
        loop {
            let heard = timeout(LIFE, self.notifications.try_recv()).await.ok()?.ok()??;
            let mut words = heard.payload().splitn(3, ' ');
            let sender = words.next().and_then(|id| id.parse().ok()).map(ServerId);
            let Some(sender) = sender.filter(|&sender| sender != self.store.server) else {
                continue;
            };
            if heard.channel() == FEED {
                self.store.wake_follower();
            } else if let (Some(number), Some(part)) = (words.next(), words.next()) {
                text.push_str(part);
                if number == "0" {
                    return Some((sender, text));
                }
            }
        }
    }
}
