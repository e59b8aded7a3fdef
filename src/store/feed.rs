//! The feed: what each commit changed, for every server to follow.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, broadcast, mpsc, watch};
use tracing::warn;

use super::clubs::Clubs;
use super::contents::Contents;
use super::database::Database;
use super::error::{StoreError, Tampering};
use super::rows::{self, Columns};
use super::{Connection, Query, Store, reads, sql, to_json};
use crate::model::{Account, ClubId, PlayerId, RankingId, ResultRow, Sanction};
use crate::modes::{ModeChange, ModeMirrors};
use crate::puzzle::Fingerprint;

/// Several seconds' worth at the highest rate of wins. A server that falls further behind reloads.
const KEPT_CHANGES: i64 = 100_000;

/// The feed is trimmed about once in this many changes.
const TRIM_INTERVAL: i64 = 1000;

/// The capacity of the channel of new solutions. A solution that is missed is loaded at the next start.
const WAITING_WAYS: usize = 64;

/// One entry in the feed. Each gives the current state of something, so applying it twice does no harm.
/// Changes are stored as JSON, which is versioned with the schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Player(Account),
    /// A player was deleted, with their results and ratings.
    PlayerGone(PlayerId),
    Result(ResultRow),
    ResultGone(PlayerId, RankingId),
    /// A club, with its members and pupils, is to be read again.
    Club(ClubId),
    /// Whether a pupil is now left out of the public rankings.
    Hidden(PlayerId, bool),
    /// The bans and mutes are to be read again.
    Sanctions,
    /// The best known solutions of the board with this fingerprint are to be read again.
    Way(String),
    Mode(ModeChange),
}

/// What the follower has read from the feed.
pub enum Update {
    Changes(Vec<Change>),
    /// A full reload, which replaces all earlier state.
    Everything(Contents),
}

impl Update {
    /// Returns whether `change` is in the update. A reload may stand for any change.
    pub fn may_include(&self, change: &Change) -> bool {
        match self {
            Self::Changes(changes) => changes.contains(change),
            Self::Everything(_) => true,
        }
    }
}

/// Returns the position of the latest change.
pub(super) async fn head(db: &Connection) -> Result<i64, StoreError> {
    sql!("SELECT position FROM feed_head").integer(db).await
}

/// Returns the statements that append `changes`. The first takes the lock that gives the feed commit order, so run
/// them last in a transaction. `head` is the position at that transaction's start.
pub(super) fn append(head: i64, changes: &[Change]) -> Result<Vec<Query>, StoreError> {
    let count = changes.len() as i64;
    let mut statements = vec![
        sql!("UPDATE feed_head SET position = position + $1", count),
        sql!(
            "INSERT INTO feed (position, changes) SELECT position, $1 FROM feed_head",
            to_json(&changes)?
        ),
    ];
    if head / TRIM_INTERVAL < (head + count) / TRIM_INTERVAL {
        statements.push(trim(head - KEPT_CHANGES));
    }
    Ok(statements)
}

/// Returns the statement that deletes the feed up to `position`.
pub(super) fn trim(position: i64) -> Query {
    sql!("DELETE FROM feed WHERE position <= $1", position)
}

/// Copies in memory of small tables that are read all the time. The feed keeps them current.
#[derive(Clone)]
pub(super) struct Mirrors {
    pub sanctions: watch::Sender<Vec<Sanction>>,
    pub clubs: Clubs,
    pub modes: ModeMirrors,
    pub ways: broadcast::Sender<(Fingerprint, String)>,
}

impl Mirrors {
    pub async fn load(db: &Connection) -> Result<Self, StoreError> {
        Ok(Self {
            sanctions: watch::Sender::new(reads::sanctions(db).await?),
            clubs: Clubs::load(db).await?,
            modes: ModeMirrors::load(db).await?,
            ways: broadcast::Sender::new(WAITING_WAYS),
        })
    }

    async fn follow(&self, db: &Connection, update: &Update) -> Result<(), StoreError> {
        if update.may_include(&Change::Sanctions) {
            self.sanctions.send_replace(reads::sanctions(db).await?);
        }
        self.clubs.follow(db, update).await?;
        self.modes.follow(db, update).await?;
        let Update::Changes(changes) = update else { return Ok(()) };
        for change in changes {
            if let Change::Way(board) = change {
                for way in reads::ways(db, board).await? {
                    let _ = self.ways.send(way);
                }
            }
        }
        Ok(())
    }
}

/// One server's place in the feed.
pub(super) struct Follower {
    position: AtomicI64,
    /// Held while catching up, so that updates are sent in order.
    reading: Mutex<()>,
    /// Whether the feed has ever gone backward. This stays set, as other servers may write different
    /// changes until the feed is past `position` again.
    was_rewound: AtomicBool,
    database: Arc<Database>,
    updates: mpsc::Sender<Update>,
    mirrors: Mirrors,
}

impl Follower {
    pub fn new(
        position: i64,
        database: Arc<Database>,
        updates: mpsc::Sender<Update>,
        mirrors: Mirrors,
    ) -> Self {
        let (position, was_rewound) = (position.into(), false.into());
        Self { position, reading: Mutex::new(()), was_rewound, database, updates, mirrors }
    }

    /// Returns the feed's position. Fails if the feed has gone backward, which means that the database was put back
    /// to an earlier state.
    pub async fn checked_head(&self, db: &Connection) -> Result<i64, StoreError> {
        let known = self.position.load(Ordering::Acquire);
        self.check(head(db).await?, known)
    }

    /// Returns `head`, unless it is behind the position that was `known` before it was read.
    fn check(&self, head: i64, known: i64) -> Result<i64, StoreError> {
        let is_behind = head < known;
        if is_behind && !self.database.is_shared() {
            Err(Tampering::Overwritten.into())
        } else if self.was_rewound.fetch_or(is_behind, Ordering::AcqRel) || is_behind {
            Err(Tampering::Rewound.into())
        } else {
            Ok(head)
        }
    }

    /// Sends an update with everything committed since the last call, by this server or another.
    pub async fn catch_up(&self, db: &Connection) -> Result<(), StoreError> {
        let _reading = self.reading.lock().await;
        let position = self.position.load(Ordering::Acquire);
        // The last row is the head. With both bounds, PostgreSQL uses the index even in a plan that it has cached.
        let commits = sql!(
            "SELECT position, changes, 0 AS is_head FROM feed \
             WHERE position > $1 AND position <= (SELECT position FROM feed_head) \
             UNION ALL SELECT position, '[]', 1 FROM feed_head ORDER BY is_head, position",
            position
        );
        let commits = self.database.with_timeout(commits.fetch_all(db)).await?;
        let head =
            self.check(commits.last().ok_or(StoreError::MissingRow)?.integer(0)?, position)?;
        if head == position {
            return Ok(());
        }
        let changes: Vec<_> =
            commits.iter().flat_map(|row| rows::json_at::<Vec<Change>>(row, 1)).flatten().collect();
        let update = if changes.len() as i64 == head - position {
            Update::Changes(changes)
        } else {
            warn!("the feed has moved on without this server, so the rankings are reloaded");
            Update::Everything(Contents::load(&self.database).await?)
        };
        self.database.with_timeout(self.mirrors.follow(db, &update)).await?;
        self.position.store(head, Ordering::Release);
        // If the leaderboard has died, the server is stopping and its writes still matter.
        let _ = self.updates.send(update).await;
        Ok(())
    }
}

impl Store {
    pub async fn feed_position(&self) -> Result<i64, StoreError> {
        self.read(|db| head(db).boxed()).await
    }
}
