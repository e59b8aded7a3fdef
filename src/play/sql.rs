//! Storing a save.

use crate::model::{MAX_SAVES, PlayerId, Save};
use crate::store::intents::Overwrite;
use crate::store::{Intent, StoreError, Transaction, reads};

/// Stores a game in one of a named player's save slots.
pub struct SaveGame {
    pub player: PlayerId,
    pub game: Save,
}

impl Intent for SaveGame {
    type Outcome = Saved;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Saved, StoreError> {
        let saves = reads::saves(transaction.db, self.player).await?;
        let old = reads::saved(transaction.db, self.player, &self.game.summary.slot).await?;
        Ok(if saves.len() >= MAX_SAVES && old.is_none() {
            Saved::NoRoom
        } else if !transaction.save(self.player, &self.game, Overwrite::Anything).await? {
            Saved::NoName
        } else if let Some(old) = old {
            transaction.growth += self.game.text.len().saturating_sub(old.text.len());
            Saved::Replacing
        } else {
            transaction.note_row(self.game.text.len());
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
