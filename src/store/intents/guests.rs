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
    /// Unless none has changed.
    pub choices: Option<(Preferences, Lists)>,
    pub at: Timestamp,
}

impl Intent for KeepGuest {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, at, .. } = *self;
        if !transaction.note_visit(player, self.key.as_ref(), at).await? {
            return Ok(());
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
        if !self.fair_play.records().is_empty() {
            transaction.keep_fair_play(player, &self.fair_play).await?;
        }
        if let Some((preferences, lists)) = &self.choices {
            transaction.keep_lists(player, lists).await?;
            transaction.keep_preferences(player, *preferences).await?;
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Gives a guest a row, unless the player has one.
    pub(super) async fn ensure_player_row(&mut self, id: PlayerId) -> Result<(), StoreError> {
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

    /// Puts off a guest's expiry, gives them any new `key`, and says whether the player is one.
    pub(super) async fn note_visit(
        &mut self,
        id: PlayerId,
        key: Option<&KeyHash>,
        at: Timestamp,
    ) -> Result<bool, StoreError> {
        self.ensure_player_row(id).await?;
        self.execute(sql!(
            "INSERT INTO guests (player, key_hash, seen_at) SELECT id, $2, $3 FROM players \
             WHERE id = $1 AND key_hash IS NULL ON CONFLICT (player) DO UPDATE \
             SET key_hash = COALESCE($2, guests.key_hash), seen_at = $3",
            id.0,
            key.map(|key| &*key.0),
            at.0
        ))
        .await
    }
}
