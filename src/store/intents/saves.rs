//! Stores saved games.

use tracing::error;

use crate::model::{PlayerId, Save, Slot};
use crate::store::error::StoreError;
use crate::store::sql;
use crate::store::transaction::{Intent, Transaction};

/// Stores the current game or a parked one for the next login. A `game` of `None` clears the slot.
pub struct KeepGame {
    pub player: PlayerId,
    pub slot: Slot,
    pub game: Option<Save>,
    pub overwrite: Overwrite,
}

/// Which stored game a save may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Anything,
    /// Replace only the same game. Nothing but its clock has changed, so anything that another session
    /// has stored meanwhile is newer.
    OnlyItself,
}

impl Intent for KeepGame {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if let Some(game) = &self.game {
            transaction.save(self.player, game, self.overwrite).await?;
        } else if self.overwrite == Overwrite::Anything {
            let (player, slot) = (self.player.0, self.slot.as_str());
            transaction
                .execute(sql!("DELETE FROM saves WHERE player = $1 AND slot = $2", player, slot))
                .await?;
        }
        Ok(())
    }

    fn log_loss(&self) {
        if let Some(game) = &self.game {
            error!(player = self.player.0, game = game.text, "unwritten game");
        }
    }
}

impl Transaction<'_> {
    /// Stores a game, and returns whether it was written. Only a named player, or a guest who may come
    /// back, can have saves.
    pub async fn save(
        &mut self,
        player: PlayerId,
        game: &Save,
        overwrite: Overwrite,
    ) -> Result<bool, StoreError> {
        let Save { summary, text } = game;
        self.execute(sql!(
            "INSERT INTO saves (player, slot, game_id, layout_id, board, hints, assisted, moves, \
                                millis, saved_at, game, begun_at) \
             SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $13 FROM players \
             WHERE id = $1 AND (key_hash IS NOT NULL OR id IN (SELECT player FROM guests)) \
             ON CONFLICT (player, slot) DO UPDATE \
             SET game_id = $3, layout_id = $4, board = $5, hints = $6, assisted = $7, \
                 moves = $8, millis = $9, saved_at = $10, game = $11, begun_at = $13 \
             WHERE $12 = 1 OR (saves.game_id = $3 AND saves.game = $11 AND saves.assisted <= $7)",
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
            i64::from(overwrite == Overwrite::Anything),
            summary.begun.0,
        ))
        .await
    }
}
