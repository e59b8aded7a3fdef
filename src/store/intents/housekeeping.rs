//! Housekeeping writes. Each takes a few rows at a time, so that players' writes get in between.

use crate::clock::{DAY, Timestamp};
use crate::model::{Message, PlayerId};
use crate::modes;
use crate::store::error::StoreError;
use crate::store::transaction::{Intent, Transaction};
use crate::store::{Scope, feed, rows, sql};

/// Deletes a guest's results from before `oldest`, and then the guest if they have none left and have not visited
/// since. A player who has taken a name meanwhile is left alone.
pub struct ExpireGuest {
    pub guest: PlayerId,
    pub oldest: Timestamp,
}

impl Intent for ExpireGuest {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.guest)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { guest, oldest } = *self;
        if transaction.is_named(guest).await? {
            return Ok(());
        }
        let query = sql!(
            "DELETE FROM results WHERE player = $1 AND achieved_at < $2 \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, timed, program",
            guest.0,
            oldest.0
        );
        let removed = transaction.fetch(query, rows::result).await?;
        transaction.announce_removal(&removed);
        let visits =
            sql!("SELECT 1 FROM guests WHERE player = $1 AND seen_at >= $2", guest.0, oldest.0);
        if !transaction.exists(visits).await? && !transaction.has_results(guest).await? {
            transaction.delete_player(guest).await?;
        }
        Ok(())
    }
}

/// Recomputes name keys with the current Unicode tables. The outcome is the players whose new key was
/// taken, and who got a [stand-in](rows::stand_in_key).
pub struct RenewNameKeys(pub Vec<PlayerId>);

impl Intent for RenewNameKeys {
    type Outcome = Vec<PlayerId>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Vec<PlayerId>, StoreError> {
        let mut twins = Vec::new();
        for &id in &self.0 {
            let Some((account, _)) = transaction.player(id).await? else { continue };
            if !transaction.take_name_key(id, account.name.key().as_str()).await? {
                transaction.take_name_key(id, &rows::stand_in_key(account.name.as_str())).await?;
                twins.push(id);
            }
        }
        Ok(twins)
    }
}

impl Transaction<'_> {
    /// Gives the player this name key. Returns `false` if another player has it.
    async fn take_name_key(&mut self, id: PlayerId, key: &str) -> Result<bool, StoreError> {
        self.execute(sql!(
            "UPDATE players SET name_key = $2 WHERE id = $1 \
             AND NOT EXISTS (SELECT 1 FROM players WHERE name_key = $2 AND id <> $1)",
            id.0,
            key
        ))
        .await
    }
}

/// Deletes expired rows, and the feed up to a position so that a deleted name does not linger there.
pub struct Trim {
    pub feed_position: i64,
    pub now: Timestamp,
}

impl Intent for Trim {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        transaction.execute(feed::trim(self.feed_position)).await?;
        let (yesterday, last_week) = ((self.now - DAY).0, (self.now - Message::LIFE).0);
        for query in [
            sql!("DELETE FROM applied WHERE applied_at < $1", yesterday),
            sql!("DELETE FROM messages WHERE sent_at < $1", last_week),
        ] {
            transaction.execute(query).await?;
        }
        modes::expire(transaction, self.now).await
    }
}
