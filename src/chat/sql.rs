//! Storing reports, and reading messages.

use futures::FutureExt;

use super::inbox::Entry;
use crate::clock::Timestamp;
use crate::model::{Account, Message, Name, PlayerId, PlayerReport};
use crate::store::reads::WantedMessages;
use crate::store::rows::{Columns, SqlRow};
use crate::store::{Intent, Scope, Store, StoreError, Transaction, reads, rows, sql, to_json};

/// The most of a player's own messages that their inbox shows.
const MOST_SENT: i64 = 100;

/// Records that a client has taken the messages with these ids.
pub struct MarkDelivered {
    pub player: PlayerId,
    pub messages: Vec<i64>,
    /// When the player saw them, if they have.
    pub read_at: Option<Timestamp>,
}

impl Intent for MarkDelivered {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let mark = |&id: &i64| {
            sql!(
                "UPDATE messages SET delivered = 1, read_at = $2 WHERE id = $1 AND read_at IS NULL",
                id,
                self.read_at.map(|at| at.0)
            )
        };
        transaction.db.execute_all(self.messages.iter().map(mark)).await
    }
}

/// Stores a report, replacing any earlier one from the same reporter about the same player.
pub struct FileReport(pub PlayerReport);

impl Intent for FileReport {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let PlayerReport { from, about, at, .. } = &self.0;
        let report = to_json(&self.0)?;

        let query = sql!(
            "INSERT INTO reports (reporter, subject, made_at, report) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (reporter, subject) DO UPDATE SET made_at = $3, report = $4",
            from.id.0,
            about.id.0,
            at.0,
            report
        );
        transaction.execute(query).await?;
        let trim = sql!(
            "DELETE FROM reports WHERE made_at < \
             (SELECT made_at FROM reports ORDER BY made_at DESC LIMIT 1 OFFSET $1)",
            PlayerReport::KEPT - 1
        );
        transaction.execute(trim).await.map(drop)
    }
}

impl Store {
    /// Returns a player's `wanted` messages, oldest first.
    pub async fn messages(
        &self,
        player: PlayerId,
        now: Timestamp,
        wanted: WantedMessages,
    ) -> Result<Vec<Message>, StoreError> {
        self.read(move |db| reads::messages(db, player, now, wanted).boxed()).await
    }

    /// Returns the messages that a player has had and the latest tells that they have sent, in no order.
    /// Each comes with the other player, under the name that they have now.
    pub async fn correspondence(
        &self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Vec<(Account, Entry)>, StoreError> {
        let query = sql!(
            "SELECT m.id, player, sender_account, content, sent_at, \
             CASE WHEN read_at IS NULL THEN 1 ELSE 0 END, p.id, p.name, p.key_hash \
             FROM messages m LEFT JOIN players p ON p.id = sender \
             WHERE player = $1 AND kind <> 'ignored_tell' AND sent_at > $2 \
             UNION ALL SELECT * FROM (SELECT m.id AS message, player, sender_account, content, sent_at, \
             0 AS unread, p.id, p.name, p.key_hash FROM messages m JOIN players p ON p.id = player \
             WHERE sender = $1 AND player <> $1 AND kind IN ('tell', 'ignored_tell') AND sent_at > $2 \
             ORDER BY sent_at DESC LIMIT $3) sent",
        );
        let read = |row: &SqlRow| {
            let mut message = rows::message(row)?;
            let other = match row.optional_text(7)? {
                Some(name) => Account {
                    id: PlayerId(row.integer(6)?),
                    name: Name::stored(name),
                    is_named: row.optional_text(8)?.is_some(),
                },
                None => message.from.clone(),
            };
            let is_sent = message.to != player;
            if !is_sent {
                message.from = other.clone();
            }
            Ok((other, Entry { message, is_sent, is_unread: row.integer(5)? == 1, level: None }))
        };
        self.all(query.bind(player.0).bind((now - Message::LIFE).0).bind(MOST_SENT), read).await
    }

    /// Returns all stored reports, oldest first.
    pub async fn reports(&self) -> Result<Vec<PlayerReport>, StoreError> {
        self.all(sql!("SELECT report FROM reports ORDER BY made_at"), rows::json).await
    }
}
