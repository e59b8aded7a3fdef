//! Storing and deleting a save.

use crate::model::{Epoch, MAX_SAVES, PlayerId, Slot, StoredGame};
use crate::store::games::{self, GameRow, Lookup};
use crate::store::{Intent, Scope, StoreError, Transaction, sql};

/// Stores a game in one of a named player's save slots.
pub struct SaveGame {
    pub player: PlayerId,
    pub slot: Slot,
    /// The copy, which has an id of its own.
    pub game: StoredGame,
}

impl Intent for SaveGame {
    type Outcome = Saved;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Saved, StoreError> {
        let Self { player, slot, game } = self;
        if !transaction.is_named(*player).await? {
            return Ok(Saved::NoName);
        }
        let old = games::find(transaction.db, *player, &Lookup::Save(Some(slot.clone()))).await?;
        if old.is_none() && games::saves(transaction.db, *player).await?.len() >= MAX_SAVES {
            return Ok(Saved::NoRoom);
        }
        DeleteSave(*player, slot.clone()).apply(transaction).await?;
        games::write(
            transaction.db,
            GameRow { player: *player, epoch: Epoch::ANY, game, slot: Some(slot) },
        )
        .await?;
        Ok(if let Some(old) = old {
            transaction.growth += game.text_bytes().saturating_sub(old.text_bytes());
            Saved::Replacing
        } else {
            transaction.note_row(game.text_bytes());
            Saved::New
        })
    }
}

/// The outcome of [`SaveGame`].
#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    New,
    Replacing,
    NoRoom,
    /// The player has been deleted meanwhile.
    NoName,
}

/// Deletes a save. The outcome is whether there was one.
pub struct DeleteSave(pub PlayerId, pub Slot);

impl Intent for DeleteSave {
    type Outcome = bool;

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Self(player, slot) = self;
        transaction
            .execute(sql!(
                "DELETE FROM games WHERE player = $1 AND slot = $2",
                player.0,
                slot.as_str()
            ))
            .await
    }
}
