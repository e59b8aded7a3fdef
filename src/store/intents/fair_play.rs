//! The marks that solver help leaves on a name.

use tracing::error;

use super::{Intent, Transaction, sql};
use crate::clock::Timestamp;
use crate::model::{FairPlay, GameId, Help, HelpRecord, PlayerId};
use crate::puzzle::Family;
use crate::store::{StoreError, rows};

/// Counts help against each of some starts. Its outcome is all the help that the name has had.
pub struct NoteHelp {
    /// Random.
    pub id: i64,
    pub player: PlayerId,
    /// The game that was helped, whose earlier saves would otherwise clear the mark.
    pub game: Option<GameId>,
    pub families: Vec<Family>,
    pub help: Help,
    pub at: Timestamp,
}

impl Intent for NoteHelp {
    type Outcome = FairPlay;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<FairPlay, StoreError> {
        let Self { id, player, help, at, .. } = *self;
        if let Some(game) = self.game {
            let mark = sql!(
                "UPDATE saves SET assisted = 1 WHERE player = $1 AND game_id = $2",
                player.0,
                game.0
            );
            transaction.execute(mark).await?;
        }
        let mut fair_play = transaction.fair_play(player).await?;
        // Help past the last free hint changes no count that matters, and so leaves no row behind.
        let counts = self.families.iter().any(|&family| !fair_play.is_spoiled(family, at));
        if transaction.is_named(player).await?
            && (!counts || transaction.is_first_time(id, at).await?)
        {
            for &family in &self.families {
                fair_play.note(family, help, at);
            }
            let noted = fair_play.records().iter();
            for &record in noted.filter(|record| self.families.contains(&record.family)) {
                transaction.keep_help_record(player, record).await?;
            }
        }
        Ok(fair_play)
    }

    fn log_loss(&self) {
        error!(player = self.player.0, help = ?self.help, "unwritten fair-play mark");
    }
}

impl Transaction<'_> {
    pub(super) async fn fair_play(&mut self, player: PlayerId) -> Result<FairPlay, StoreError> {
        let query =
            sql!("SELECT family, hints, expires_at FROM spoilers WHERE player = $1", player.0);
        self.fetch(query, rows::record).await.map(FairPlay::new)
    }

    /// Replaces all of a player's marks, which also drops those that have lapsed.
    pub(super) async fn keep_fair_play(
        &mut self,
        player: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<(), StoreError> {
        self.execute(sql!("DELETE FROM spoilers WHERE player = $1", player.0)).await?;
        for &record in fair_play.records() {
            self.keep_help_record(player, record).await?;
        }
        Ok(())
    }

    async fn keep_help_record(
        &mut self,
        player: PlayerId,
        record: HelpRecord,
    ) -> Result<(), StoreError> {
        let query = sql!(
            "INSERT INTO spoilers (player, family, hints, expires_at) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (player, family) DO UPDATE SET hints = $3, expires_at = $4",
            player.0,
            record.family.0.to_string(),
            i64::from(record.hints),
            record.expires.0,
        );
        self.execute(query).await.map(drop)
    }
}
