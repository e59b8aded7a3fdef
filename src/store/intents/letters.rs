//! What waits for a player, and whom they will not hear from.

use super::{Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::model::{Account, Lists, Message, MessageContent, PlayerId};
use crate::store::{StoreError, reads};

/// The unread messages that one player may have from one name, or from all guests together.
const MAX_TELLS: usize = 5;
/// And from everyone.
const MAX_TELLS_IN_ALL: usize = 30;
/// Past this many letters, the oldest that are not unread messages make way.
const MAX_MESSAGES: usize = 50;

/// Says whether there was room. A letter from someone who is ignored is dropped, and they are
/// not told so.
pub struct Post(pub Message);

impl Intent for Post {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Message { id, to, from, content, at } = &self.0;
        let is_wanted = match content {
            MessageContent::RecordLost { .. } => transaction.is_named(*to).await?,
            _ => true,
        };
        if !is_wanted || transaction.lists(*to).await?.ignored.contains(&from.id) {
            return Ok(true);
        }
        if let MessageContent::Tell(_) = content {
            let mut unread = reads::messages(transaction.db, *to, *at, None).await?;
            unread.retain(|message| {
                matches!(message.content, MessageContent::Tell(_)) && message.id != *id
            });
            let source = |sender: &Account| sender.is_named.then_some(sender.id);
            let own = unread.iter().filter(|message| source(&message.from) == source(from));
            if own.count() >= MAX_TELLS || unread.len() >= MAX_TELLS_IN_ALL {
                return Ok(false);
            }
        }
        transaction.add_message(&self.0).await.map(|()| true)
    }
}

pub struct MarkRead {
    pub messages: Vec<i64>,
    pub at: Timestamp,
}

impl Intent for MarkRead {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        for &id in &self.messages {
            let mark = sql!(
                "UPDATE letters SET read_at = $2 WHERE id = $1 AND read_at IS NULL",
                id,
                self.at.0
            );
            transaction.execute(mark).await?;
        }
        Ok(())
    }
}

pub struct KeepLists(pub PlayerId, pub Lists);

impl Intent for KeepLists {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if transaction.is_named(self.0).await? {
            transaction.keep_lists(self.0, &self.1).await?;
        }
        Ok(())
    }
}

impl Transaction<'_> {
    pub(super) async fn add_message(&mut self, message: &Message) -> Result<(), StoreError> {
        let Message { id, to, from, content, at } = message;
        self.execute(sql!(
            "INSERT INTO letters (id, player, sender, sender_account, content, sent_at) \
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
            *id,
            to.0,
            from.id.0,
            json(from)?,
            json(content)?,
            at.0
        ))
        .await?;
        let trim = sql!(
            "DELETE FROM letters WHERE player = $1 AND id NOT IN (SELECT id FROM letters \
             WHERE player = $1 ORDER BY CASE WHEN read_at IS NOT NULL THEN 2 \
             WHEN content LIKE '{\"tell\"%' THEN 0 ELSE 1 END, sent_at DESC LIMIT $2)",
            to.0,
            MAX_MESSAGES as i64
        );
        self.execute(trim).await.map(drop)
    }

    pub(super) async fn lists(&mut self, player: PlayerId) -> Result<Lists, StoreError> {
        let query = sql!("SELECT lists FROM lists WHERE player = $1", player.0);
        Ok(self.fetch_if_readable(query).await?.unwrap_or_default())
    }

    pub(super) async fn keep_lists(
        &mut self,
        player: PlayerId,
        lists: &Lists,
    ) -> Result<(), StoreError> {
        let query = if *lists == Lists::default() {
            sql!("DELETE FROM lists WHERE player = $1", player.0)
        } else {
            sql!(
                "INSERT INTO lists (player, lists) VALUES ($1, $2) \
                 ON CONFLICT (player) DO UPDATE SET lists = $2",
                player.0,
                json(lists)?
            )
        };
        self.execute(query).await.map(drop)
    }
}
