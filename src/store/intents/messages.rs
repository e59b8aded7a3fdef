//! Stores a message for a player, who may be away.

use crate::model::{Account, Message, MessageContent};
use crate::store::error::StoreError;
use crate::store::reads::WantedMessages;
use crate::store::rows::Columns;
use crate::store::transaction::{Intent, Transaction, to_json};
use crate::store::{reads, sql};

/// The unread messages that one player may have from one name, or from all guests together.
const MAX_TELLS: usize = 5;
/// The same limit for a player who is connected. They may be reading, but that is known only once they type.
const MAX_TELLS_WHILE_ONLINE: usize = 20;

/// The unread messages that one player may have from all senders together.
const MAX_TELLS_IN_ALL: usize = 30;

/// The messages that are kept for one player. The oldest are dropped beyond this, but unread tells last.
pub const MAX_MESSAGES: usize = 50;

/// Stores a message. The outcome is `false` if the recipient has too many unread. A tell from an
/// ignored player is kept only for its sender, who must not be able to tell.
pub struct Post {
    pub message: Message,
    pub is_recipient_online: bool,
}

impl Intent for Post {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Message { id, to, from, content, at } = &self.message;
        let is_wanted = match content {
            MessageContent::RecordLost { .. } => transaction.is_named(*to).await?,
            _ => true,
        };
        let is_ignored = transaction.lists(*to).await?.ignored.contains(&from.id);
        if !is_wanted || (is_ignored && !matches!(content, MessageContent::Tell(_))) {
            return Ok(true);
        }
        if let MessageContent::Tell(_) = content {
            let mut unread =
                reads::messages(transaction.db, *to, *at, WantedMessages::Undelivered).await?;
            unread.retain(|message| {
                matches!(message.content, MessageContent::Tell(_)) && message.id != *id
            });
            let source = |sender: &Account| sender.is_named.then_some(sender.id);
            let own = unread.iter().filter(|message| source(&message.from) == source(from));
            let most = if self.is_recipient_online { MAX_TELLS_WHILE_ONLINE } else { MAX_TELLS };
            if own.count() >= most || unread.len() >= MAX_TELLS_IN_ALL {
                return Ok(false);
            }
            // A message belongs to its sender and its recipient, and a guest may have no row yet.
            transaction.note_visit(*to, None, *at).await?;
            if !from.is_named {
                transaction.note_visit(from.id, None, *at).await?;
            }
        }
        let kind = if is_ignored { "ignored_tell" } else { content.kind() };
        transaction.add_message_as(kind, &self.message).await.map(|()| true)
    }
}

impl Transaction<'_> {
    pub async fn add_message(&mut self, message: &Message) -> Result<(), StoreError> {
        self.add_message_as(message.content.kind(), message).await
    }

    async fn add_message_as(&mut self, kind: &str, message: &Message) -> Result<(), StoreError> {
        let Message { id, to, from, content, at } = message;
        // An answer must come after its question, even from a server whose clock is behind.
        let latest = sql!(
            "SELECT COALESCE(MAX(sent_at), 0) FROM messages WHERE player IN ($1, $2)",
            to.0,
            from.id.0
        );
        let latest = self.fetch(latest, |row| row.integer(0)).await?.pop().unwrap_or_default();
        let content = to_json(content)?;
        self.note_row(content.len());
        self.execute(sql!(
            "INSERT INTO messages (id, player, sender, sender_account, kind, content, sent_at) \
             SELECT $1, id, (SELECT id FROM players WHERE id = $3), $4, $5, $6, $7 FROM players \
             WHERE id = $2 ON CONFLICT DO NOTHING",
            *id,
            to.0,
            from.id.0,
            to_json(from)?,
            kind,
            content,
            at.0.max(latest + 1)
        ))
        .await?;
        let trim = sql!(
            "DELETE FROM messages WHERE player = $1 AND id NOT IN (SELECT id FROM messages \
             WHERE player = $1 ORDER BY CASE WHEN kind = 'ignored_tell' THEN 3 \
             WHEN delivered = 1 THEN 2 WHEN kind = 'tell' THEN 0 ELSE 1 END, sent_at DESC LIMIT $2)",
            to.0,
            MAX_MESSAGES as i64
        );
        self.execute(trim).await.map(drop)
    }
}
