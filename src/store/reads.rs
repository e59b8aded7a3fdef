//! The queries that need not wait their turn behind writes.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;

use super::error::StoreError;
use super::rows::{self, Columns, SqlRow};
use super::{Connection, Query, Store, sql};
use crate::clock::Timestamp;
use crate::model::{Message, PlayerId, RankingId, Sanction};
use crate::puzzle::Fingerprint;
use crate::sync::detached;

pub async fn sanctions(db: &Connection) -> Result<Vec<Sanction>, StoreError> {
    let query = sql!("SELECT penalty, target, label, ends_at FROM sanctions");
    query.fetch_all(db).await?.iter().map(rows::sanction).collect()
}

pub async fn ways(db: &Connection, board: &str) -> Result<Vec<(Fingerprint, String)>, StoreError> {
    let ways = sql!("SELECT way FROM ways WHERE board = $1", board).fetch_all(db).await?;
    Ok(ways
        .iter()
        .filter_map(|row| Some((board.parse().ok()?, row.text(0).ok()?.to_owned())))
        .collect())
}

impl Store {
    /// Runs `read` on a reader connection. There are few, so it runs in a task of its own, where the CPU
    /// scheduler cannot pause it.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> BoxFuture<'_, Result<T, StoreError>> + Send + 'static,
    ) -> Result<T, StoreError> {
        let readers = Arc::clone(&self.readers);
        detached(async move { readers.read(read).await }).await
    }

    pub async fn all<T>(
        &self,
        query: Query,
        read: impl Fn(&SqlRow) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let rows = self.read(|db| query.fetch_all(db).boxed()).await?;
        rows.iter().map(read).collect()
    }

    pub async fn first<T>(
        &self,
        query: Query,
        read: impl Fn(&SqlRow) -> Result<T, StoreError>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(query, read).await?.into_iter().next())
    }

    /// Returns the steps of a player's best game, in stored notation.
    pub async fn history(
        &self,
        player: PlayerId,
        RankingId { level, measure }: RankingId,
    ) -> Result<Option<String>, StoreError> {
        let query = sql!(
            "SELECT history FROM results JOIN games ON games.player = results.player AND id = game \
             WHERE results.player = $1 AND results.board = $2 AND metric = $3",
        );
        self.first(query.bind(player.0).bind(level.to_string()).bind(measure.word()), |row| {
            Ok(row.text(0)?.to_owned())
        })
        .await
    }
}

/// Which of a player's messages to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WantedMessages {
    /// Those that no client has taken.
    Undelivered,
    /// Those that the player has not seen, though a browser may have them.
    Unread,
    /// Those that are unread, or were read after this time.
    ReadSince(Timestamp),
}

/// Returns a player's `wanted` messages, oldest first.
pub async fn messages(
    db: &Connection,
    player: PlayerId,
    now: Timestamp,
    wanted: WantedMessages,
) -> Result<Vec<Message>, StoreError> {
    let query = sql!(
        "SELECT id, player, sender_account, content, sent_at FROM messages WHERE player = $1 \
         AND kind <> 'ignored_tell' AND sent_at > $2 AND (read_at IS NULL OR read_at > $3) \
         AND delivered <= $4 ORDER BY sent_at",
    );
    let read_since = if let WantedMessages::ReadSince(since) = wanted { since.0 } else { i64::MAX };
    let query = query
        .bind(player.0)
        .bind((now - Message::LIFE).0)
        .bind(read_since)
        .bind(i64::from(wanted != WantedMessages::Undelivered));
    query.fetch_all(db).await?.iter().map(rows::message).collect()
}
