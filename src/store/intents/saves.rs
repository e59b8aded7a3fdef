//! Games kept under a name.

use tracing::error;

use super::{Intent, Transaction, sql};
use crate::model::{MAX_SAVES, PlayerId, Save, Slot};
use crate::store::{StoreError, reads, rows};

/// Keeps the game in hand for the next login. A finished one leaves nothing to keep.
pub struct KeepGame {
    pub player: PlayerId,
    pub game: Option<Save>,
}

impl Intent for KeepGame {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let delete = || sql!("DELETE FROM saves WHERE player = $1 AND slot = ''", self.player.0);
        match &self.game {
            Some(game) => transaction.save(self.player, game).await.map(drop),
            None => transaction.execute(delete()).await.map(drop),
        }
    }

    fn log_loss(&self) {
        if let Some(game) = &self.game {
            error!(player = self.player.0, game = game.text, "unwritten game");
        }
    }
}

pub struct SaveGame {
    pub player: PlayerId,
    pub game: Save,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    New,
    Replacing,
    NoRoom,
    /// The player has been deleted meanwhile.
    NoName,
}

impl Intent for SaveGame {
    type Outcome = Saved;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Saved, StoreError> {
        let saves = reads::saves(transaction.db, self.player).await?;
        let is_replacing = saves.iter().any(|save| save.slot == self.game.summary.slot);
        Ok(if saves.len() >= MAX_SAVES && !is_replacing {
            Saved::NoRoom
        } else if !transaction.save(self.player, &self.game).await? {
            Saved::NoName
        } else if is_replacing {
            Saved::Replacing
        } else {
            Saved::New
        })
    }
}

/// Reads a save: with no slot named, the usual one, or failing that the newest. It waits its turn,
/// so that it sees the mark of any help that was had before.
pub struct LoadGame {
    pub player: PlayerId,
    pub slot: Option<Slot>,
}

impl Intent for LoadGame {
    type Outcome = Option<Save>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Option<Save>, StoreError> {
        let wanted = self.slot.clone().unwrap_or_else(Slot::usual);
        let found = transaction.saved(self.player, &wanted).await?;
        if found.is_some() || self.slot.is_some() {
            return Ok(found);
        }
        match reads::saves(transaction.db, self.player).await?.first() {
            Some(newest) => transaction.saved(self.player, &newest.slot).await,
            None => Ok(None),
        }
    }
}

impl Transaction<'_> {
    /// Says whether the player has a name to save under.
    pub(super) async fn save(&mut self, player: PlayerId, game: &Save) -> Result<bool, StoreError> {
        let Save { summary, text } = game;
        self.execute(sql!(
            "INSERT INTO saves (player, slot, game_id, layout_id, board, hints, assisted, moves, \
                                millis, saved_at, game) \
             SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 FROM players \
             WHERE id = $1 AND key_hash IS NOT NULL ON CONFLICT (player, slot) DO UPDATE \
             SET game_id = $3, layout_id = $4, board = $5, hints = $6, assisted = $7, \
                 moves = $8, millis = $9, saved_at = $10, game = $11",
            player.0,
            summary.slot.as_str(),
            summary.game_id.0,
            &summary.layout,
            summary.level.map(|level| level.to_string()),
            i64::from(summary.has_hints),
            i64::from(summary.is_assisted),
            i64::from(summary.moves),
            summary.millis,
            summary.at.0,
            text,
        ))
        .await
    }

    pub(super) async fn saved(
        &mut self,
        player: PlayerId,
        slot: &Slot,
    ) -> Result<Option<Save>, StoreError> {
        let query = sql!(
            "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at, game \
             FROM saves WHERE player = $1 AND slot = $2",
            player.0,
            slot.as_str()
        );
        Ok(self.fetch(query, rows::save).await?.pop())
    }
}
