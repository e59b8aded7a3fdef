//! A guest has no row until there is something to keep.

use super::{Intent, Transaction, sql};
use crate::clock::Timestamp;
use crate::model::{Account, Credential, FairPlay, KeyHash, Lists, Name, PlayerId, Preferences};
use crate::store::{Change, StoreError};

/// Keeps what a name would have kept, for a guest who is leaving with a way back.
pub struct KeepGuest {
    pub player: PlayerId,
    /// With none, any earlier one holds.
    pub key: Option<KeyHash>,
    pub credential: Option<Credential>,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub lists: Lists,
    pub at: Timestamp,
}

impl Intent for KeepGuest {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, at, .. } = *self;
        if !transaction.note_visit(player, at).await? {
            return Ok(());
        }
        if let Some(KeyHash(hash)) = &self.key {
            let keep = sql!("UPDATE guests SET key_hash = $2 WHERE player = $1", player.0, &**hash);
            transaction.execute(keep).await?;
        }
        if let Some(Credential(fingerprint)) = &self.credential {
            // Another connection may have tied it to a name meanwhile.
            let tie = sql!(
                "INSERT INTO ssh_keys (fingerprint, player) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                &**fingerprint,
                player.0
            );
            transaction.execute(tie).await?;
        }
        if !self.fair_play.spoilers().is_empty() {
            transaction.keep_fair_play(player, &self.fair_play).await?;
        }
        transaction.keep_lists(player, &self.lists).await?;
        transaction.keep_preferences(player, self.preferences).await
    }
}

impl Transaction<'_> {
    /// Gives a guest a row, unless the player has one.
    pub(super) async fn enrol(&mut self, id: PlayerId) -> Result<(), StoreError> {
        let mut name = Name::guest(id);
        // Generated names are random, and so may meet.
        for _ in 0..3 {
            let query = sql!(
                "INSERT INTO players (id, name, name_key) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                id.0,
                name.as_str(),
                name.key().as_str(),
            );
            if self.execute(query).await? {
                self.changes.push(Change::Player(Account { id, name, is_named: false }));
                return Ok(());
            } else if self.player(id).await?.is_some() {
                return Ok(());
            }
            name = Name::guest(PlayerId::random());
        }
        Err(StoreError::Malformed("players"))
    }

    /// Puts off a guest's expiry, and says whether the player is one.
    pub(super) async fn note_visit(
        &mut self,
        id: PlayerId,
        at: Timestamp,
    ) -> Result<bool, StoreError> {
        self.enrol(id).await?;
        self.execute(sql!(
            "INSERT INTO guests (player, seen_at) SELECT id, $2 FROM players \
             WHERE id = $1 AND key_hash IS NULL ON CONFLICT (player) DO UPDATE SET seen_at = $2",
            id.0,
            at.0
        ))
        .await
    }
}
