//! SQL, migrations and the feed. The database decides, and memory follows.
//!
//! A write is an [`Intent`] with an outcome. Sessions put intents in one bounded queue, and
//! one [`Writer`] commits them in order and in groups. The same transaction appends what changed to
//! the feed. After each commit, when another server has made one, and twice a second besides, the writer
//! reads the feed and passes it on as [`Update`]s. Only then does it give the outcomes, so whoever holds
//! one also finds its effect in the rankings.
//!
//! One set of statements serves SQLite and PostgreSQL, and binds only `i64` and text. How they connect,
//! lock and fail differs, in `database`, `open`, `schema`, `contents` and `error`. `file` and `backup` are for
//! SQLite alone, and `channels` for PostgreSQL.

mod allowance;
pub mod backup;
pub mod channels;
mod contents;
mod copy;
mod database;
mod entry;
mod error;
mod feed;
mod file;
mod heartbeat;
pub mod intents;
mod open;
mod plays;
mod queue;
mod quota;
mod readers;
pub mod reads;
pub mod rows;
mod schema;
mod transaction;
mod writer;

pub use allowance::{Allowance, Charged};
pub use contents::{Contents, scan};
pub use copy::copy;
pub use database::{Database, PostgresUrl};
pub use error::{AccessError, StoreError, WriteError};
pub use feed::{Change, Update};
pub use heartbeat::{About, HEARTBEAT, Heartbeat, LIFE};
pub use open::{OpenError, Opened, is_empty, open};
pub use queue::Receipt;
pub use quota::Quota;
pub(crate) use transaction::sql;
pub use transaction::{Intent, Transaction, to_json};
pub use writer::{SHUTDOWN_GRACE, Unwritten};

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use sqlx::AnyConnection;
use tokio::sync::{broadcast, watch};
use tokio::time::timeout;

use crate::clock::Timestamp;
use crate::model::{NameKey, PlayerId, Plays, Sanction, SanctionKind, ServerId, Term};
use crate::modes::ModeMirrors;
use crate::puzzle::Fingerprint;
use crate::throttle::AddressLimiter;
use feed::Mirrors;
use intents::Impose;
use queue::Queue;
use readers::Readers;

pub type Connection = AnyConnection;

#[derive(Clone)]
pub struct Store {
    pub server: ServerId,
    database: Arc<Database>,
    readers: Arc<Readers>,
    queue: Queue,
    mirrors: Mirrors,
    /// Limits the bytes that each address adds.
    growth: Arc<AddressLimiter>,
    unwritten_plays: Arc<Mutex<HashMap<Fingerprint, Plays>>>,
    /// The keys of names that are stored under older ones, once that is known.
    unrenewed: watch::Sender<Option<HashSet<NameKey>>>,
}

impl Store {
    /// The tables that modes follow in memory.
    pub fn mode_mirrors(&self) -> &ModeMirrors {
        &self.mirrors.modes
    }

    /// Each solution that becomes the best known from now on, in stored notation.
    pub fn new_ways(&self) -> broadcast::Receiver<(Fingerprint, String)> {
        self.mirrors.ways.subscribe()
    }

    /// Changes when the bans and mutes do.
    pub fn sanction_news(&self) -> watch::Receiver<Vec<Sanction>> {
        self.mirrors.sanctions.subscribe()
    }

    /// Those in force.
    pub fn sanctions(&self, now: Timestamp) -> Vec<Sanction> {
        self.mirrors.sanctions.borrow().iter().filter(|one| one.is_in_force(now)).cloned().collect()
    }

    /// An admin cannot wait for the disk to be mended, so it holds here at once.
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

    /// Notes which names the database cannot yet tell are taken.
    pub fn set_unrenewed(&self, names: HashSet<NameKey>) {
        self.unrenewed.send_replace(Some(names));
    }

    /// Just after the start, this waits for the names to have been looked through.
    pub async fn is_unrenewed(&self, name: &NameKey) -> Result<bool, WriteError> {
        let mut unrenewed = self.unrenewed.subscribe();
        match timeout(queue::PATIENCE, unrenewed.wait_for(Option::is_some)).await {
            Ok(Ok(names)) => Ok(names.iter().any(|names| names.contains(name))),
            Ok(Err(_)) | Err(_) => Err(WriteError::Unavailable),
        }
    }

    /// What is left of the longest `penalty` on a player or their address, if there is one.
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
