//! Storing reports, and reading messages.

use futures::FutureExt;

use crate::clock::Timestamp;
use crate::model::{Message, PlayerId, PlayerReport};
use crate::store::{Intent, Store, StoreError, Transaction, reads, rows, sql, to_json};

/// Records that the messages with these ids have been read.
pub struct MarkRead {
    pub messages: Vec<i64>,
    pub at: Timestamp,
}

impl Intent for MarkRead {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        for &id in &self.messages {
            let mark = sql!(
                "UPDATE messages SET read_at = $2 WHERE id = $1 AND read_at IS NULL",
                id,
                self.at.0
            );
            transaction.execute(mark).await?;
        }
        Ok(())
    }
}

/// Stores a report, replacing any earlier one from the same reporter about the same player.
pub struct FileReport(pub PlayerReport);

impl Intent for FileReport {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let PlayerReport { from, about, at, .. } = &self.0;
        let report = to_json(&self.0)?;
        transaction.note_row(report.len());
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
    /// Returns a player's messages that are unread or were read after `read_since`, oldest first.
    pub async fn messages(
        &self,
        player: PlayerId,
        now: Timestamp,
        read_since: Option<Timestamp>,
    ) -> Result<Vec<Message>, StoreError> {
        self.read(move |db| reads::messages(db, player, now, read_since).boxed()).await
    }

    /// Returns all stored reports, oldest first.
    pub async fn reports(&self) -> Result<Vec<PlayerReport>, StoreError> {
        self.all(sqlx::query("SELECT report FROM reports ORDER BY made_at"), rows::json).await
    }
}
