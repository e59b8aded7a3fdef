//! The feed: what each commit changed, for every server to follow.

use std::sync::Arc;

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, mpsc, watch};
use tracing::warn;

use super::clubs::Clubs;
use super::contents::Contents;
use super::database::Database;
use super::error::{StoreError, Tampering};
use super::{Connection, Store, reads};
use crate::model::{Account, ClubId, PlayerId, RankingId, ResultRow, Sanction};
use crate::modes::{ModeChange, ModeMirrors};
use crate::puzzle::Fingerprint;

/// Several seconds' worth at the highest rate of wins. A server that falls further behind reloads.
const KEPT_CHANGES: i64 = 100_000;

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
    #[serde(untagged)]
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

pub(super) async fn head(db: &mut Connection) -> Result<i64, sqlx::Error> {
    sqlx::query_scalar("SELECT position FROM feed_head").fetch_one(db).await
}

/// Locks out every other writer, and returns the feed's position. Each write transaction begins with
/// this.
pub(super) async fn lock_head(db: &mut Connection) -> Result<i64, sqlx::Error> {
    let lock = sqlx::query_scalar("UPDATE feed_head SET position = position RETURNING position");
    lock.fetch_all(db).await?.pop().ok_or(sqlx::Error::RowNotFound)
}

pub(super) async fn append(
    db: &mut Connection,
    head: i64,
    changes: &[Change],
) -> Result<(), StoreError> {
    if changes.is_empty() {
        return Ok(());
    }
    let position = head + changes.len() as i64;
    let json = serde_json::to_string(changes).map_err(|_| StoreError::Malformed("feed"))?;
    let insert = sqlx::query("INSERT INTO feed (position, changes) VALUES ($1, $2)");
    insert.bind(position).bind(json).execute(&mut *db).await?;
    sqlx::query("UPDATE feed_head SET position = $1").bind(position).execute(&mut *db).await?;
    Ok(trim(db, position - KEPT_CHANGES).await?)
}

pub(super) async fn trim(db: &mut Connection, position: i64) -> Result<(), sqlx::Error> {
    sqlx::query("DELETE FROM feed WHERE position <= $1").bind(position).execute(db).await.map(drop)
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
    pub async fn load(db: &mut Connection) -> Result<Self, StoreError> {
        Ok(Self {
            sanctions: watch::Sender::new(reads::sanctions(db).await?),
            clubs: Clubs::load(db).await?,
            modes: ModeMirrors::load(db).await?,
            ways: broadcast::Sender::new(WAITING_WAYS),
        })
    }

    async fn follow(&self, db: &mut Connection, update: &Update) -> Result<(), StoreError> {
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
    position: i64,
    /// Whether the feed has ever gone backward. This stays set, as other servers may write different
    /// changes until the feed is past `position` again.
    was_rewound: bool,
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
        Self { position, was_rewound: false, database, updates, mirrors }
    }

    /// Fails if the feed has gone backward, which means that the database was put back to an earlier
    /// state.
    pub fn check(&mut self, head: i64) -> Result<(), Tampering> {
        if !self.database.is_shared() {
            return if head < self.position { Err(Tampering::Overwritten) } else { Ok(()) };
        }
        self.was_rewound |= head < self.position;
        if self.was_rewound { Err(Tampering::Rewound) } else { Ok(()) }
    }

    /// Sends an update with everything committed since the last call, by this server or another.
    pub async fn catch_up(&mut self, db: &mut Connection) -> Result<(), StoreError> {
        let head = self.database.with_timeout(head(db)).await?;
        self.check(head)?;
        if head == self.position {
            return Ok(());
        }
        let update = match self.database.with_timeout(self.changes_until(db, head)).await? {
            Some(changes) => Update::Changes(changes),
            None => {
                warn!("the feed has moved on without this server, so the rankings are reloaded");
                Update::Everything(Contents::load(&self.database).await?)
            }
        };
        self.database.with_timeout(self.mirrors.follow(db, &update)).await?;
        self.position = head;
        // If the leaderboard has died, the server is stopping and its writes still matter.
        let _ = self.updates.send(update).await;
        Ok(())
    }

    /// Returns the changes up to `head`, or `None` if any is missing or cannot be read.
    async fn changes_until(
        &self,
        db: &mut Connection,
        head: i64,
    ) -> Result<Option<Vec<Change>>, sqlx::Error> {
        let query = sqlx::query_scalar(
            "SELECT changes FROM feed WHERE position > $1 AND position <= $2 ORDER BY position",
        );
        let commits: Vec<String> = query.bind(self.position).bind(head).fetch_all(db).await?;
        let read = commits.iter().flat_map(|json| serde_json::from_str::<Vec<Change>>(json));
        let changes: Vec<_> = read.flatten().collect();
        Ok((changes.len() as i64 == head - self.position).then_some(changes))
    }
}

impl Store {
    pub async fn feed_position(&self) -> Result<i64, StoreError> {
        self.read(|db| async { Ok(head(db).await?) }.boxed()).await
    }
}
