//! SQL, migrations and the feed. The database decides, and memory follows.
//!
//! A write is an [`Intent`] with an outcome. Sessions put intents in one bounded queue, and the writer
//! commits them in groups, keeping each player's in order. The same transaction appends what changed to the
//! feed. After each commit, when another server has made one, and twice a second besides, the writer reads
//! the feed and passes it on as [`Update`]s. Only then does it send the outcomes, so whoever holds one also
//! finds its effect in the rankings.
//!
//! One set of statements serves SQLite and PostgreSQL, and binds only `i64` and text. How they connect,
//! lock and fail differs, in `lane`, `open`, `schema`, `contents` and `error`. `sqlite`, `file` and `backup`
//! are for SQLite alone, and `postgres` and `channels` for PostgreSQL.

mod allowance;
mod backlog;
pub mod backup;
mod batch;
pub mod channels;
mod clubs;
mod connection;
mod contents;
mod copy;
mod database;
mod entry;
mod error;
mod export;
mod feed;
mod file;
pub mod games;
mod heartbeat;
pub mod intents;
mod lane;
mod open;
mod plays;
mod postgres;
mod query;
mod queue;
mod quota;
mod readers;
pub mod reads;
pub mod rows;
mod schema;
mod scope;
mod sqlite;
#[cfg(test)]
mod tests;
mod transaction;
mod turnout;
mod writer;

pub use allowance::{Allowance, Charged};
pub use clubs::Clubs;
pub use connection::Connection;
pub use contents::{Contents, scan};
pub use copy::copy;
pub use database::Database;
pub use error::{AccessError, StoreError, WriteError};
pub use feed::{Change, Update};
pub use heartbeat::{About, HEARTBEAT, Heartbeat, LIFE};
pub use open::{OpenError, Opened, is_empty, open};
pub use postgres::PostgresUrl;
pub use query::Query;
pub(crate) use query::sql;
pub use queue::{BEHIND, Receipt};
pub use quota::Quota;
pub use scope::Scope;
pub use transaction::{Intent, Transaction, to_json};
pub use turnout::Turnout;
pub use writer::{SHUTDOWN_GRACE, Unwritten};

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use tokio::sync::{broadcast, watch};
use tokio::time::timeout;

use crate::calendar::Day;
use crate::clock::Timestamp;
use crate::model::{NameKey, PlayerId, Plays, Sanction, SanctionKind, ServerId, Term};
use crate::modes::ModeMirrors;
use crate::puzzle::Fingerprint;
use crate::throttle::SharedLimiter;
use feed::Mirrors;
use intents::Impose;
use queue::Queue;
use readers::Readers;

/// A handle to the database, for reading and for queueing writes. It is cheap to clone.
#[derive(Clone)]
pub struct Store {
    pub server: ServerId,
    /// The key that browsers' cookies are signed with.
    pub cookie_secret: Arc<str>,
    /// The name of the channel by which the servers that share PostgreSQL notify each other.
    channel: Arc<str>,
    database: Arc<Database>,
    readers: Arc<Readers>,
    queue: Queue,
    mirrors: Mirrors,
    /// Limits the bytes that each player and each address adds.
    growth: Arc<SharedLimiter>,
    unwritten_plays: Arc<Mutex<HashMap<Fingerprint, Plays>>>,
    unwritten_turnout: Arc<Mutex<BTreeMap<Day, Turnout>>>,
    /// The new keys of names that are still stored under outdated ones. `None` until the first scan is
    /// done.
    unrenewed: watch::Sender<Option<HashSet<NameKey>>>,
}

impl Store {
    pub fn clubs(&self) -> &Clubs {
        &self.mirrors.clubs
    }

    /// Returns the tables that modes keep in memory.
    pub fn mode_mirrors(&self) -> &ModeMirrors {
        &self.mirrors.modes
    }

    /// Subscribes to each solution that becomes the best known, in stored notation.
    pub fn new_ways(&self) -> broadcast::Receiver<(Fingerprint, String)> {
        self.mirrors.ways.subscribe()
    }

    /// Subscribes to the list of bans and mutes.
    pub fn sanction_news(&self) -> watch::Receiver<Vec<Sanction>> {
        self.mirrors.sanctions.subscribe()
    }

    /// Returns the bans and mutes that are in force.
    pub fn sanctions(&self, now: Timestamp) -> Vec<Sanction> {
        self.mirrors.sanctions.borrow().iter().filter(|one| one.is_in_force(now)).cloned().collect()
    }

    /// Queues a ban or a mute. It applies on this server at once, even if the database is failing.
    pub fn impose(
        &self,
        sanction: Sanction,
        now: Timestamp,
    ) -> Result<Receipt<Impose>, WriteError> {
        self.mirrors.sanctions.send_modify(|sanctions| {
            sanctions.retain(|old| (old.kind, old.target) != (sanction.kind, sanction.target));
            sanctions.push(sanction.clone());
        });
        self.submit(Quota::Server, Impose(sanction, now))
    }

    /// Records the name keys that are taken but not yet stored, as their rows have outdated keys.
    pub fn set_unrenewed(&self, names: HashSet<NameKey>) {
        self.unrenewed.send_replace(Some(names));
    }

    /// Returns whether `name` is taken by a row with an outdated key. Just after the start, this waits
    /// for the scan of names.
    pub async fn is_unrenewed(&self, name: &NameKey) -> Result<bool, WriteError> {
        let mut unrenewed = self.unrenewed.subscribe();
        match timeout(queue::PATIENCE, unrenewed.wait_for(Option::is_some)).await {
            Ok(Ok(names)) => Ok(names.iter().any(|names| names.contains(name))),
            Ok(Err(_)) | Err(_) => Err(WriteError::Unavailable),
        }
    }

    /// Returns what is left of the longest sanction of this `kind` on a player or their address.
    pub fn term(
        &self,
        kind: SanctionKind,
        player: Option<PlayerId>,
        address: IpAddr,
        now: Timestamp,
    ) -> Option<Term> {
        let applies = |sanction: &&Sanction| {
            sanction.kind == kind
                && sanction.target.covers(player, address)
                && sanction.is_in_force(now)
        };
        self.mirrors
            .sanctions
            .borrow()
            .iter()
            .filter(applies)
            .map(|sanction| sanction.term(now))
            .max()
    }
}
