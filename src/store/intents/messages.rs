//! Stores a message for a player, who may be away.

use crate::model::{Account, Message, MessageContent};
use crate::store::error::StoreError;

use crate::store::rows::Columns;
use crate::store::transaction::{Intent, Transaction, to_json};
use crate::store::{Scope, rows, sql};

/// The unread messages that one player may have from one name, or from all guests together.
const MAX_TELLS: usize = 5;
/// The same limit for a player who is connected. They may be reading, but that is known only later.
const MAX_TELLS_WHILE_ONLINE: usize = 20;

/// The unread messages that one player may have from all senders together.
const MAX_TELLS_IN_ALL: usize = 30;

/// The messages that are kept for one player. The oldest are dropped beyond this, but unread tells last.
pub const MAX_MESSAGES: usize = 50;

/// The kind under which a tell from an ignored player is stored.
const IGNORED: &str = "ignored_tell";

/// Stores a message. The outcome is `false` if the recipient has too many unread. A tell from an ignored
/// player is kept only for its sender, to whom it looks like any other.
pub struct Post {
    pub message: Message,
    pub is_recipient_online: bool,
}

impl Intent for Post {
    type Outcome = bool;

    fn scope(&self) -> Scope {
        let Message { to, from, content, .. } = &self.message;
        match content {
            MessageContent::Tell(_) => Scope::of_both(*to, from.id),
            // The sender does not wait for such news, so their later writes must not.
            _ => Scope::of(*to),
        }
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Message { id, to, from, content, at } = &self.message;
        let is_wanted = match content {
            MessageContent::RecordLost { .. } => transaction.is_named(*to).await?,
            _ => true,
        };
        let ignored = transaction.lists(*to).await?.ignored;
        let is_ignored = ignored.contains(&from.id);
        if !is_wanted || (is_ignored && !matches!(content, MessageContent::Tell(_))) {
            return Ok(true);
        }
        if let MessageContent::Tell(_) = content {
            let senders = sql!(
                "SELECT sender_account FROM messages WHERE player = $1 AND id <> $2 \
                 AND kind IN ('tell', 'ignored_tell') AND read_at IS NULL AND sent_at > $3",
                to.0,
                *id,
                (*at - Message::LIFE).0
            );
            let mut unread: Vec<Account> = transaction.fetch(senders, rows::json).await?;
            unread.retain(|sender| sender.id == from.id || !ignored.contains(&sender.id));
            let source = |sender: &Account| sender.is_named.then_some(sender.id);
            let own = unread.iter().filter(|sender| source(sender) == source(from));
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
        let kind = if is_ignored { IGNORED } else { content.kind() };
        transaction.add_message_as(kind, &self.message).await?;
        if is_ignored && self.is_recipient_online {
            // A recipient who is there would soon read it, which would make room for the next.
            transaction
                .execute(sql!("UPDATE messages SET read_at = $2 WHERE id = $1", *id, at.0))
                .await?;
        }
        Ok(true)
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
        // Ignored tells are limited apart, so that they neither push out the others nor vanish at once.
        let trim = sql!(
            "DELETE FROM messages WHERE player = $1 AND (kind = $2) = ($3 = $2) AND id NOT IN \
             (SELECT id FROM messages WHERE player = $1 AND (kind = $2) = ($3 = $2) ORDER BY CASE \
             WHEN read_at IS NOT NULL THEN 2 WHEN kind = 'tell' THEN 0 ELSE 1 END, sent_at DESC LIMIT $4)",
            to.0,
            IGNORED,
            kind,
            MAX_MESSAGES as i64
        );
        self.execute(trim).await.map(drop)
    }
}
