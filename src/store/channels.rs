//! Heartbeats and notifications between servers that share a PostgreSQL database.
//!
//! A notification reaches the servers that are listening at the time, in commit order. Its payload must
//! be under 8,000 bytes, so a longer text is sent in parts, which share a commit and arrive together.
//!
//! Any role may listen or send on any channel, so ours has a name that only those who can read our tables know.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep, timeout};

use super::error::{StoreError, WriteError};
use super::heartbeat::{About, HEARTBEAT, Heartbeat, LIFE, alive, is_alive};
use super::postgres::{self, Notifications, PostgresUrl, within_network_timeout};
use super::{Connection, Database, Query, Store, schema, sql, to_json};
use crate::model::ServerId;
use crate::sync::lock;

/// How long a flush waits for a dead server to drop out, or for a busy one to catch up.
const LONGEST_LAG: Duration = Duration::from_secs(30);

/// The most text in one notification. This leaves room for the sender's id and the part number.
const PART_BYTES: usize = 7900;

/// Returns the name of the channel. It depends on the schema too, as a game may be copied to another schema of
/// the same database.
pub(super) async fn name(database: &Database, db: &Connection) -> Result<String, StoreError> {
    if !database.is_shared() {
        return Ok(String::new());
    }
    let seed = sql!("SELECT secret || current_schema() FROM secrets WHERE name = 'channel'");
    let hash = Sha256::digest(seed.text(db).await?);
    Ok(hash.iter().take(16).fold("klotski_".to_owned(), |name, byte| format!("{name}{byte:02x}")))
}

/// Returns the statement that wakes the other servers' followers when its transaction commits. Its payload is the
/// sender's id alone.
pub(super) fn announce_commit(channel: &str, by: ServerId) -> Query {
    sql!("SELECT 1 FROM pg_notify($1, $2)", channel, by.0.to_string())
}

/// Opens the connections by which this server and the others hear of each other.
pub struct Channels {
    url: Box<PostgresUrl>,
    store: Store,
    /// When this server last heard a notification of its own, or else began to send them.
    last_echo: Arc<Mutex<Instant>>,
}

impl Store {
    /// Returns the channels to other servers, or `None` if the database is SQLite.
    pub fn channels(&self) -> Option<Channels> {
        let Database::Postgres(url) = &*self.database else { return None };
        Some(Channels {
            url: url.clone(),
            store: self.clone(),
            last_echo: Arc::new(Instant::now().into()),
        })
    }

    /// Waits until every server's heartbeat shows that it has written what it has queued now, then calls
    /// [`Self::flush`].
    pub async fn flush_everywhere(&self) -> Result<(), WriteError> {
        let began = Instant::now();
        while self.is_shared() {
            let waited = began.elapsed();
            let beats = self.all(alive(), Heartbeat::from_row).await;
            let beats = beats.map_err(|_| WriteError::Unavailable)?;
            let mut others = beats.iter().filter(|beat| beat.server != self.server);
            if others.all(|beat| beat.lag() < waited) && self.backlog() <= waited {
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
        let db = self.store.database.connect().await?;
        // Heartbeats and notifications are not worth a wait for the disk.
        within_network_timeout(db.run("SET synchronous_commit = off")).await?;
        *lock(&self.last_echo) = Instant::now();
        Ok(Sender { db, id: self.store.server, channel: Arc::clone(&self.store.channel) })
    }

    pub async fn listener(&self) -> Result<Listener, StoreError> {
        let (db, notifications) = postgres::Connection::open(&self.url).await?;
        // The second statement takes the channel's name out of `pg_stat_activity`.
        for statement in [&format!("LISTEN {}", self.store.channel), "SELECT"] {
            within_network_timeout(db.run(statement)).await?;
        }
        let (store, last_echo) = (self.store.clone(), Arc::clone(&self.last_echo));
        Ok(Listener { _db: db, notifications, store, last_echo })
    }

    /// Returns whether this server's own notifications fail to come back to it. It sends one at each heartbeat, so
    /// ask only while those are being written.
    pub fn is_deaf(&self) -> bool {
        lock(&self.last_echo).elapsed() > LIFE + 2 * HEARTBEAT
    }
}

/// The connection that sends notifications and heartbeats. Drop it after any error.
pub struct Sender {
    db: Connection,
    id: ServerId,
    channel: Arc<str>,
}

impl Sender {
    pub async fn send(&self, mut text: &str) -> Result<(), StoreError> {
        let mut parts = Vec::new();
        while !text.is_empty() {
            let part;
            (part, text) = text.split_at(text.floor_char_boundary(PART_BYTES));
            // The parts are numbered, as PostgreSQL would merge two identical notifications. The last is 0.
            let number = if text.is_empty() { 0 } else { parts.len() + 1 };
            parts.push(format!("{} {number} {part}", self.id.0));
        }
        let notify = sql!(
            "SELECT pg_notify($1, part) FROM json_array_elements_text($2::json) AS part",
            &*self.channel,
            to_json(&parts)?
        );
        within_network_timeout(notify.execute(&self.db)).await.map(drop)
    }

    /// Writes this server's heartbeat, and returns those of all live servers.
    pub async fn beat(&self, about: impl FnOnce() -> About) -> Result<Vec<Heartbeat>, StoreError> {
        // The heartbeat is dated before it is made, so that one which is held up on its way shows as old.
        let now = sql!("SELECT CAST(EXTRACT(EPOCH FROM NOW()) * 1000 AS BIGINT)").integer(&self.db);
        let now = within_network_timeout(now).await?;
        let beat = sql!(
            "INSERT INTO servers (id, seen_at, known_schema, about) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (id) DO UPDATE SET seen_at = $2, about = $4",
            self.id.0,
            now,
            schema::KNOWN,
            to_json(&about())?
        );
        within_network_timeout(beat.execute(&self.db)).await?;
        let rows = within_network_timeout(alive().fetch_all(&self.db)).await?;
        rows.iter().map(Heartbeat::from_row).collect()
    }

    /// Deletes the heartbeats of this server and of any dead ones.
    pub async fn leave(self) -> Result<(), StoreError> {
        let delete = Query::new(format!("DELETE FROM servers WHERE id = $1 OR NOT {}", is_alive()));
        within_network_timeout(delete.bind(self.id.0).execute(&self.db)).await?;
        self.db.close().await;
        Ok(())
    }
}

/// The connection that receives other servers' notifications.
pub struct Listener {
    _db: postgres::Connection,
    notifications: Notifications,
    store: Store,
    last_echo: Arc<Mutex<Instant>>,
}

impl Listener {
    /// Returns the next text from another server. Word of a commit on the way wakes the feed's follower.
    ///
    /// Returns `None` when the connection is lost. Each server sends something at each heartbeat, so a
    /// long silence counts as a lost connection.
    pub async fn next(&mut self) -> Option<(ServerId, String)> {
        let mut text = String::new();
        loop {
            let heard = timeout(LIFE, self.notifications.recv()).await.ok()??;
            let mut words = heard.payload().splitn(3, ' ');
            let Some(sender) = words.next().and_then(|id| id.parse().ok()).map(ServerId) else {
                continue;
            };
            if sender == self.store.server {
                *lock(&self.last_echo) = Instant::now();
            } else if let (Some(number), Some(part)) = (words.next(), words.next()) {
                text.push_str(part);
                if number == "0" {
                    return Some((sender, text));
                }
            } else {
                self.store.wake_follower();
            }
        }
    }
}
