//! Keeps a session that has been taken over from storing anything over its successor's.

use crate::model::{Epoch, PlayerId};
use crate::store::error::StoreError;
use crate::store::rows::Columns;
use crate::store::transaction::{Intent, Transaction};
use crate::store::{Scope, sql};

/// Applies `intent`, unless the player has logged in again since `epoch`, in which case the outcome is
/// `None`.
pub struct Fenced<I> {
    pub player: PlayerId,
    pub epoch: Epoch,
    pub intent: I,
    /// Tells the session that it was taken over. The later epoch is already committed, so this need not
    /// wait for the current commit.
    pub on_refusal: Box<dyn Fn() + Send + Sync>,
}

impl<I: Intent> Intent for Fenced<I> {
    type Outcome = Option<I::Outcome>;

    fn scope(&self) -> Scope {
        self.intent.scope()
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        if transaction.epoch(self.player).await? > self.epoch {
            (self.on_refusal)();
            return Ok(None);
        }
        self.intent.apply(transaction).await.map(Some)
    }

    fn log_loss(&self) {
        self.intent.log_loss();
    }
}

impl Transaction<'_> {
    async fn epoch(&mut self, player: PlayerId) -> Result<Epoch, StoreError> {
        let query = sql!("SELECT epoch FROM epochs WHERE player = $1", player.0);
        Ok(self.fetch(query, |row| row.integer(0).map(Epoch)).await?.pop().unwrap_or_default())
    }

    /// Starts a new epoch for `player`, and returns it. A session that already `holds` the latest epoch
    /// keeps it, or a login whose outcome was lost would shut that session out.
    pub async fn raise_epoch(
        &mut self,
        player: PlayerId,
        holds: Option<Epoch>,
    ) -> Result<Epoch, StoreError> {
        let latest = self.epoch(player).await?;
        if holds == Some(latest) {
            return Ok(latest);
        }
        let raise = sql!(
            "INSERT INTO epochs (player, epoch) VALUES ($1, $2) ON CONFLICT (player) DO UPDATE SET epoch = $2",
            player.0,
            latest.0 + 1
        );
        self.execute(raise).await.map(|_| Epoch(latest.0 + 1))
    }
}
